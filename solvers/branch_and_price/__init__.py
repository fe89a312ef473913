"""Branch-and-price over pickup turns. It knows people, turns and trucks; `problem.py` asks for the rest.

docs/rescue-branch-and-price.md gives the arguments.
"""
