"""Opens the pages that page_test.cpp has written into the current folder, beside their JSON."""
import json
import os
import re

from browser import Browser

ODD_NAME = '</script><img src=x onerror=alert(1)>&lt"{{main}}'


def same(found, expected):
    assert found == expected, f'found {found!r}, expected {expected!r}'


def open_page(name, fragment=''):
    assert os.path.getsize(name + '.html') < 5 << 20
    browser.open(name + '.html', fragment)
    document = json.load(open(name + '.json'))
    return document['devices'][0] if 'devices' in document else document


def view():
    return [int(text.replace(',', '')) for text in browser.each('#timeline input', 'value')]


def covered():
    """The ticks of the view in which each row is high."""
    rows = '.labels > [data-covered]'
    return dict(zip(browser.each(rows, 'firstChild.textContent'), map(float, browser.each(rows, 'dataset.covered'))))


def show(first, end):
    browser.value(f'''(([from, to]) => {{ from.value = {first}; to.value = {end}; to.dispatchEvent(new Event('change')); }})(
        document.querySelectorAll('#timeline input'))''')
    browser.settle()


def a_short_trace_is_exact_and_zooms():
    device = open_page('short')
    stream, verdict = device['trace']['streams'][0], device['bottleneck']
    same(browser.each('h1'), [verdict['summary']])
    assert 'Nothing was lost.' in browser.each('.card p')
    budget = verdict['budgets'][0]
    parts = [budget['region_cycles'], budget['outside_cycles']] + [wait['cycles'] for wait in budget['waits']]
    same(browser.each('.budget li', 'title'), [f'{cycles:,} cycles' for cycles in parts])
    same(covered(), {'region': 20 * 100, **{event['name']: event['cycles_high'] for event in stream['events']}})
    rows = browser.value('[...document.querySelectorAll("details tr")].map(row => [...row.cells].map(cell => cell.textContent))')
    for event in stream['events']:
        assert [event['name'], f"{event['intervals']:,}", f"{event['cycles_high']:,}"] in [row[:3] for row in rows]
    assert '20 regions of exactly 100 cycles' in browser.each('figcaption')[-1]

    whole = view()
    browser.drag(browser.place_of('.group[data-tile] canvas', 0.25), browser.place_of('.group[data-tile] canvas', 0.5))
    assert abs(view()[0] - whole[1] / 4) < 6 and abs(view()[1] - whole[1] / 2) < 6, view()
    browser.press(*'+' * 10)
    same(view()[1] - view()[0], 8)
    browser.press('0')
    same(view(), whole)
    show(30, 46)  # The first wait ends with cycle 34, and the first region begins in 40.
    same(covered(), {'region': 6, 'INSTR_EVENT_0': 1, 'INSTR_EVENT_1': 0, 'INSTR_VECTOR': 2, 'LOCK_STALL': 5})
    assert browser.each('.detail')[0].startswith('Every interval')


def a_long_trace_says_where_it_is_not_exact():
    stream = open_page('long')['trace']['streams'][0]
    high = {event['name']: event['cycles_high'] for event in stream['events']}
    same(covered()['LOCK_STALL'], high['LOCK_STALL'])
    assert abs(covered()['INSTR_VECTOR'] / high['INSTR_VECTOR'] - 1) < 0.01
    show(4000000, 4000100)
    detail = browser.each('.detail')[0]
    assert 'INSTR_VECTOR is a mean' in detail and '--tile 1,2 --cycles 4000000:4000100' in detail, detail
    show(30, 46)
    assert browser.each('.detail')[0].startswith('Every interval')


def a_chosen_tile_shows_everywhere_and_names_stay_text():
    verdict = open_page('odd')['bottleneck']
    same(browser.each('h1'), [verdict['summary']])
    gain = re.fullmatch(r'out twice as fast: (\d+)% shorter', browser.each('.card p')[0])
    assert abs(int(gain[1]) - verdict['remedies'][0]['gain_percent']) <= 0.5
    same(browser.each('img'), [])
    assert not any(title.startswith('Samples') for title in browser.each('h3'))
    assert ODD_NAME in browser.each('td') and '(10,4) ' + ODD_NAME in browser.each('.budget .name')
    same(sorted(browser.each('.route', 'dataset.to')), ['10,3', '10,4', '11,0'])
    browser.click('.tile[data-tile="10,4"]')
    same(set(browser.each('.chosen', 'dataset.tile')), {'10,4'})
    for kind in '.tile', '.budget', '.group', 'tr':
        assert browser.each(kind + '.chosen'), kind
    assert ODD_NAME in browser.each('#about h3')[0]
    browser.value('document.querySelector(".tile.chosen").focus()')
    browser.press('ArrowDown', 'Enter')
    same(set(browser.each('.chosen', 'dataset.tile')), {'10,3'})
    browser.press('Escape')
    same(browser.each('.chosen'), [])

    figure = '.tile[data-tile="10,3"] .figure'
    same(browser.each(figure), ['25%'])  # 64 calls of 502 cycles, in a run of 131,072.
    browser.value('''metric.selectedIndex = [...metric.options].findIndex(each => each.text.startsWith('lock_stall'));
                     metric.dispatchEvent(new Event('change'))''')
    same(browser.each(figure), ['68%'])

    browser.value('document.querySelector("table").id = "kernels"')
    for order in ['scale', ODD_NAME], [ODD_NAME, 'scale']:
        browser.click('#kernels th:nth-child(3) button')
        same(browser.each('#kernels td:first-child'), order)


def errors_and_a_deadlock_are_on_the_array():
    verdict = open_page('deadlock')['bottleneck']
    same(browser.each('.chain li', 'dataset.tile'), [f"{step['column']},{step['row']}" for step in verdict['chain']])
    same(len(browser.each('.waits')), len(verdict['chain']))
    same(browser.complaints(), [])
    errors = open_page('faults', '#tile=10,3')['asynchronous_errors']
    tiles = {f"{error['tile']['column']},{error['tile']['row']}" for error in errors}
    assert tiles
    same(set(browser.each('.tile.error', 'dataset.tile')), tiles)
    same(browser.each('.tile.chosen', 'dataset.tile'), ['10,3'])


def both_sides_of_a_diff_are_on_one_scale():
    open_page('diff')
    assert browser.each('h1')[0].startswith('Regression')
    old, new = browser.each('.stack', 'offsetWidth')
    assert abs(old / new - (20 * 140 - 40) / (20 * 240 - 40)) < 0.01
    same(browser.each('.group .side'), ['Old', 'New'])
    same(browser.each('.ends span'), ['100', '200 cycles'])


def a_full_array_unpacks_the_tables_of_a_chosen_tile():
    browser.open('full.html')
    cells = 'details[data-tile="30,5"] td:first-child'
    same(browser.each(cells), [])
    browser.click('.tile[data-tile="30,5"]')
    same(browser.each(cells).count('</noscript><img>'), 2)
    same(browser.each('img'), [])
    assert browser.each('details.chosen th button')


def it_reads_in_the_dark_on_paper_and_without_scripts():
    def background(**media):
        browser.call('Emulation.setEmulatedMedia', features=[{'name': 'prefers-color-scheme', 'value': 'dark'}], **media)
        return browser.value('getComputedStyle(document.body).backgroundColor')
    open_page('odd')
    assert background(media='screen') != background(media='print') == 'rgb(255, 255, 255)'
    same(browser.each('.box', 'scrollHeight'), browser.each('.box', 'clientHeight'))
    browser.call('Emulation.setScriptExecutionDisabled', value=True)
    open_page('short')
    same(browser.each('canvas'), [])
    same(browser.each('.still span'), ['region', 'INSTR_EVENT_0', 'INSTR_EVENT_1', 'INSTR_VECTOR', 'LOCK_STALL'])
    assert browser.each('.budget') and browser.each('.tile') and browser.each('table')


with Browser() as browser:
    for check in (a_short_trace_is_exact_and_zooms, a_long_trace_says_where_it_is_not_exact,
                  a_chosen_tile_shows_everywhere_and_names_stay_text, errors_and_a_deadlock_are_on_the_array,
                  both_sides_of_a_diff_are_on_one_scale, a_full_array_unpacks_the_tables_of_a_chosen_tile,
                  it_reads_in_the_dark_on_paper_and_without_scripts):
        check()
        same(browser.complaints(), [])
