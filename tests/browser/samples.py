"""The tests' own data, and what NumPy makes of them."""

import csv
import io
import json

import numpy as np

from tests.support.stage import link

FIVE = np.array([72.0, 90, 61, 85, 92])
X = np.array([1.0, 2, 4, 5, 7, 9])
X2 = np.array([6.0, 1, 8, 3, 9, 2])
Y = np.array([9.0, 4, 15, 8, 21, 13])


def typed(page, columns, **settings):
    """The address of a page on these columns, of which the first is the target."""
    lists = [[name, np.asarray(values).tolist()] for name, values in columns.items()]
    return link(page, data="typed", typed=json.dumps(lists, separators=(",", ":"))[1:-1], **settings)


def table(columns, separator=","):
    out = io.StringIO()
    rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows([list(columns), *rows])
    return out.getvalue()


def design(*features):
    return np.column_stack([np.ones(len(features[0])), *features])


def fit(y, *features):
    return np.linalg.lstsq(design(*features), y)[0]


def mse(weights, y, *features):
    return np.mean((y - design(*features) @ weights) ** 2)
