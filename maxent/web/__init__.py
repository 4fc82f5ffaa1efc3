"""The local page. Each form runs a command of `maxent.commands` in a worker process.

screens.py   each screen's commands, and the options in its first view
fields.py    an option as a field, and what was entered there as the option's value
forms.py     a screen's fields, and what was sent: as arguments, and as a command line
tasks.py     runs a form's command
drawings.py  how each command's outcome is drawn
results.py   what a drawing is made of
messages.py  errors and notices, reworded
uploads.py   the files that a request carries
jobs.py      the worker processes
views.py     the page's addresses
server.py    who may reach them
"""
