budgets: {project: 7}
drift: deny
receipt: problems
wrappers: [slowly]
