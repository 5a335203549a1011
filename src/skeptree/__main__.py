from skeptree.cli import main

main()
