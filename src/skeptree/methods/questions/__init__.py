"""TreeReview: a tree of questions, grown from the top and answered from the leaves."""
