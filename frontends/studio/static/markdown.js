// Markdown as elements. Nothing goes through innerHTML, since a hover quotes the designer's words.

import { lexer } from "marked";
import { html } from "./dom.js";

const codeBlock = ({ text }) => html("pre", {}, html("code", {}, text));

/** As in the manual's links. */
export const anchorOf = (heading) =>
  heading
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .toLowerCase()
    .replaceAll(" ", "-");

/** `own` may have functions that draw a `link`, a block of `code`, or a piece of `html`. */
export function rendered(markdown, own = {}) {
  const all = (tokens) => tokens.map(one);
  const row = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, all(cell.tokens))),
    );

  function one(token) {
    switch (token.type) {
      case "heading":
        return html(`h${Math.min(6, token.depth + 1)}`, { "data-anchor": anchorOf(token.text) }, all(token.tokens));
      case "paragraph":
        return html("p", {}, all(token.tokens));
      case "blockquote":
      case "strong":
      case "em":
        return html(token.type, {}, all(token.tokens));
      case "list":
        return html(token.ordered ? "ol" : "ul", { start: token.ordered && token.start }, all(token.items));
      case "list_item":
        return html("li", {}, all(token.tokens));
      case "table":
        return html("table", {}, [row("th", token.header), token.rows.map((cells) => row("td", cells))]);
      case "code":
        return own.code?.(token, codeBlock(token)) ?? codeBlock(token);
      case "codespan":
        return html("code", {}, token.text);
      case "link":
        return own.link?.(token.href, all(token.tokens)) ?? all(token.tokens);
      case "html":
        return own.html ? own.html(token) : token.raw;
      case "br":
        return html("br");
      case "image":
      case "space":
        return null;
      default:
        return token.tokens ? all(token.tokens) : token.text;
    }
  }

  return html("div", { class: "prose" }, all(lexer(markdown)));
}
