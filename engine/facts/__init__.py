"""What posts say: whether each is a report, its figures and denials, and whether it repeats another. No input or
output.
"""
