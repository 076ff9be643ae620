#!/usr/bin/env python3
"""Sums up and plots what `aieutil examine -f intervals` writes.

Usage: plot_intervals.py INTERVALS.csv PICTURE.png
"""
import sys

import matplotlib.pyplot as plt
import pandas as pd

rows = pd.read_csv(sys.argv[1], dtype={'column': 'Int64', 'row': 'Int64', 'kernel': str})
lost = (rows.kind == 'lost').sum()
if lost:
    print(f'The recording lost data in {lost} places, so these figures miss part of what ran.', file=sys.stderr)

rows = rows[rows.kind.isin(['region', 'call', 'wait'])]
if rows.empty:
    sys.exit('There is no region, call or wait; does aieutil know the names of the slots?')
groups = rows.groupby(['column', 'row', 'module', 'name'])
print(groups.cycles.agg(['count', 'median', 'max', 'sum']).to_string())

figure, axes = plt.subplots(layout='constrained')
for (column, row, module, name), group in groups:
    axes.plot(group.start_cycle, group.cycles, '.', label=f'({column},{row}) {module} {name}')
axes.set(xlabel='start, in cycles', ylabel='length, in cycles', yscale='log')
axes.legend()
figure.savefig(sys.argv[2])
