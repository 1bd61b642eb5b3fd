from scnc.cli.main import main

main(prog_name="scnc")
