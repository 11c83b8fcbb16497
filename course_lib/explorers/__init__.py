"""Pictures with controls to play with. Each lesson has a module here."""
