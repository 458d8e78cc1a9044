"""TwiBiNG: A Bipartite News Generator Using Twitter (Sharma, Bhatia and Choudhary, SNOW 2014).

`method.find_stories` lists the ten steps. `docs/methods.md` gives our reading wherever the paper leaves a gap.
"""
