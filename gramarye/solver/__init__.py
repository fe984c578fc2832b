"""The hypothesis space, its questions, and the engines that answer them."""
