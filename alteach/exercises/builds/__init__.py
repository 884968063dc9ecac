"""Each chapter's main exercise, in which the student builds its method and sees it run."""
