"""Whether repertoires help to classify texts: tasks, a kernel SVM, and the controls."""
