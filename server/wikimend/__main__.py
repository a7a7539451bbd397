from wikimend.cli.main import main

main(prog_name="wikimend")
