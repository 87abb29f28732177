"""Logistic regressions on targets that may lie between 0 and 1."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from chtrumor_core.models.text.ngrams import BUCKETS, NGrams

_NGRAM_FREEDOM = 5.0  # scikit-learn's C for unit-length TF-IDF, chosen by cross-validation


def fit_logistic(features: csr_matrix, targets: np.ndarray, freedom: float) -> tuple[np.ndarray, float]:
    """Each row counts as a yes and as a no, in proportion to its target. Returns the weights and the bias."""
    sides, shares = np.repeat([1, 0], len(targets)), np.concatenate([targets, 1 - targets])
    fit = LogisticRegression(C=freedom, max_iter=300).fit(vstack([features, features]), sides, shares)
    return fit.coef_[0], float(fit.intercept_[0])


def fit_ngrams(texts: Sequence[NGrams], idf: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, float]:
    used, weights = np.flatnonzero(idf), np.zeros(BUCKETS)
    weights[used], bias = fit_logistic(tf_idf(texts, idf)[:, used], targets, _NGRAM_FREEDOM)
    return weights, bias


def fit_calibration(log_odds: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Platt scaling: the slope and intercept that make 0.5 mean even odds. It never reverses the order."""
    if len(set(targets)) > 1:
        (slope,), intercept = fit_logistic(csr_matrix(log_odds[:, None]), targets, 1.0)
        if slope > 0:
            return np.array([slope, intercept], np.float32)
    return np.array([1, 0], np.float32)


def tf_idf(texts: Sequence[NGrams], idf: np.ndarray) -> csr_matrix:
    rows = np.repeat(np.arange(len(texts)), [len(text.buckets) for text in texts])
    columns = np.concatenate([text.buckets for text in texts])
    values = np.concatenate([text.values(idf) for text in texts])
    return csr_matrix((values, (rows, columns)), shape=(len(texts), BUCKETS))
