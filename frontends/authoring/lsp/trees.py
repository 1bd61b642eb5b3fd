"""Questions that can be asked of any syntax node, whatever its class."""

from scnc.dsl import syntax


def name_of(node: syntax.Node) -> syntax.Name | None:
    """Its field `name`, if it has one."""
    name = vars(node).get("name")
    return name if isinstance(name, syntax.Name) else None


def field_of(parent: syntax.Node, child: syntax.Node) -> str:
    """The name of the field that holds the child, alone or among others. It is empty if none does."""
    for name, field in vars(parent).items():
        if field is child or (isinstance(field, tuple) and child in field):
            return name
    return ""


def names_in(root: syntax.Node) -> list[syntax.Name]:
    return [node for node in syntax.walk(root) if isinstance(node, syntax.Name)]
