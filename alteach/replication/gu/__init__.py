"""The experiments of Gu, Zhang and Han (2014)."""

from alteach.replication.gu.protocol import gu_folds

__all__ = ["gu_folds"]
