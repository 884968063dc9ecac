"""The experiments of Baram, El-Yaniv and Luz (2004)."""

from alteach.replication.baram.protocol import baram_folds, tuned_svm

__all__ = ["baram_folds", "tuned_svm"]
