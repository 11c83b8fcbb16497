from autograder.cli import start

start()
