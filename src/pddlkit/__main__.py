from pddlkit.cli.main import main

main()
