"""The optional model of `plan`: what it is shown, how it is asked, and what is kept of its replies."""
