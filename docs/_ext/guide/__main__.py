# multiprocessing loads the main module again in every child, unless it has this name.
from guide.build import main

main()
