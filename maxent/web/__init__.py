"""The local page. Each form runs a command of `maxent.commands` in a worker process.

screens.py    each screen's commands, and the options in its first view
notation.py   the key to the notation, the library of constraints, and worked grammars
fields.py     an option as a field, and what was entered there as the option's value
forms.py      a screen's fields, and what was sent: as arguments, and as a command line
filling.py    a request as a form
workspace.py  the folder that keeps files and jobs
models.py     the kinds of model there, and the fields that they suit
jobs.py       the jobs' records and their workers
tasks.py      what a worker does
previews.py   a file as it was read
drawings.py   how each command's outcome is drawn; marks.py and signs.py help with scores
results.py    what a drawing is made of
messages.py   errors and notices, reworded
views.py      the screens' addresses; listing.py has the workspace's
server.py     who may reach them
"""
