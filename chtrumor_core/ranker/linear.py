"""The two linear models that vote beside the CNN."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from chtrumor_core.text.ngrams import BUCKETS, NGrams

# scikit-learn's C, chosen by cross-validation: for unit-variance features, and for unit-length TF-IDF.
MEAN_STATE_FREEDOM = 0.004
NGRAM_FREEDOM = 5.0
LEAST_SPREAD = 1e-2  # some encoders have a dimension that never moves


def fit_columns(
    features: np.ndarray | csr_matrix, targets: np.ndarray, freedom: float
) -> tuple[np.ndarray, np.ndarray]:
    """A logistic regression for each column of `targets`, which are NaN where unknown: weights and biases."""
    weights, biases = np.zeros((features.shape[1], targets.shape[1])), np.zeros(targets.shape[1])
    used = np.flatnonzero(abs(features).sum(axis=0))
    for column, labels in enumerate(targets.T):
        known = np.flatnonzero(~np.isnan(labels))
        if len(set(labels[known])) == 2:
            fit = LogisticRegression(C=freedom, max_iter=300).fit(features[known][:, used], labels[known])
            weights[used, column], biases[column] = fit.coef_[0], fit.intercept_[0]
    return weights, biases


def tf_idf(texts: Sequence[NGrams], idf: np.ndarray) -> csr_matrix:
    rows = np.repeat(np.arange(len(texts)), [len(text.buckets) for text in texts])
    columns = np.concatenate([text.buckets for text in texts])
    values = np.concatenate([text.values(idf) for text in texts])
    return csr_matrix((values, (rows, columns)), shape=(len(texts), BUCKETS))
