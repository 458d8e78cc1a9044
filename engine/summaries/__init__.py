"""What is being said under a hashtag: its main points, its keyphrases and the numbers around them."""
