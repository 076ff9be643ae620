// Choosing a tile, shading the array and sorting tables. The page is whole without any of it.
'use strict';

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Strings among the children stay text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function percentText(percent) {
  if (percent > 0 && percent < 0.05) return '<0.1%';
  return percent < 100 && percent >= 99.95 ? '>99.9%' : percent.toFixed(1) + '%';
}

// ---- Choosing a tile

/** "10,3", or null. */
let chosenTile = null;
const metricChoice = document.getElementById('metric');

const figureOf = (tile, metric) => parseFloat(tile.dataset.figures.split(' ')[metric]);

function describeChosenTile() {
  const about = document.getElementById('about');
  if (!about) return;
  const tiles = all('.tile.chosen');
  if (tiles.length === 0) {
    return about.replaceChildren(element('p', {className: 'quiet'}, 'Choose a tile to mark it everywhere on the page.'));
  }
  const facts = element('div', {className: 'facts'});
  const add = (label, value) => facts.append(element('p', {}, element('span', {className: 'quiet'}, label), element('span', {}, value)));
  [...metricChoice?.options ?? []].forEach((option, metric) => {
    const figures = tiles.map(tile => figureOf(tile, metric));
    if (figures.every(isNaN)) return;
    add(option.text.replace(/(: |, in percent).*/, ''), figures.map(figure => isNaN(figure) ? '-' : percentText(figure)).join(' \u2192 '));
  });
  for (const {dataset: {from, to, name}} of all('.route.touched', tiles.at(-1).parentNode)) {
    add(from === chosenTile ? `To (${to})` : `From (${from})`, name || 'a stream');
  }
  about.replaceChildren(element('h3', {}, tiles.at(-1).querySelector('title').textContent), facts);
}

/** Scrolls the box that holds an element, and leaves the page where it is. */
function revealInBox(shown) {
  const box = shown.closest('.box');
  if (!box || box.scrollHeight <= box.clientHeight) return;
  const top = shown.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < 34 || top + shown.offsetHeight > box.clientHeight) box.scrollTop += top - 34;
}

/** `origin` is where the reader chose, which must not move away under the pointer. */
function chooseTile(tile, origin) {
  const topBefore = origin?.getBoundingClientRect().top;
  chosenTile = tile;
  for (const marked of all('.chosen, .touched')) marked.classList.remove('chosen', 'touched');
  const matches = tile ? all(`[data-tile="${tile}"]`) : [];
  for (const match of matches) {
    match.classList.add('chosen');
    if (match.tagName === 'DETAILS') match.open = true;
  }
  for (const route of all(`.route[data-from="${tile}"], .route[data-to="${tile}"]`)) route.classList.add('touched');
  for (const button of all('.tile')) button.setAttribute('aria-pressed', button.dataset.tile === tile);
  document.dispatchEvent(new Event('tilechosen'));
  for (const match of matches.reverse()) {
    if (match.closest('.box') !== origin?.closest('.box')) revealInBox(match);
  }
  Object.assign(document.getElementById('chosen'), {hidden: !tile, textContent: `Tile (${tile}) \u2715`, title: 'Choose no tile (Esc)'});
  describeChosenTile();
  if (origin) scrollBy(0, origin.getBoundingClientRect().top - topBefore);
}

function toggleTile(origin) {
  const tile = origin.dataset.tile === chosenTile ? null : origin.dataset.tile;
  chooseTile(tile, origin);
  history.replaceState(null, '', tile ? '#tile=' + tile : '#top');
}

function chooseByAddress() {
  const tile = /^#tile=(\d+,\d+)$/.exec(location.hash)?.[1];
  if (tile) chooseTile(tile);
}

/** The nearest tile in the direction of an arrow key. */
function tileBeyond(tile, key) {
  const [right, up] = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]}[key] ?? [0, 0];
  const placeOf = one => one.dataset.tile.split(',').map(Number);
  const [column, row] = placeOf(tile);
  const distance = other => {
    const [across, upward] = [placeOf(other)[0] - column, placeOf(other)[1] - row];
    const ahead = across * right + upward * up;
    return ahead > 0 ? ahead + 3 * Math.abs(across * up + upward * right) : Infinity;
  };
  return all('.tile', tile.parentNode).filter(other => distance(other) < Infinity).sort((a, b) => distance(a) - distance(b))[0];
}

function setUpChoosing() {
  document.addEventListener('click', ({target}) => {
    const origin = target.closest('.tile, tr[data-tile], .budget, figure[data-tile], .chain li');
    if (origin && getSelection().isCollapsed) toggleTile(origin);
  });
  const chooseNone = () => {
    if (chosenTile) history.replaceState(null, '', '#top');
    chooseTile(null);
  };
  document.getElementById('chosen').addEventListener('click', chooseNone);
  document.addEventListener('keydown', ({key}) => key === 'Escape' && chooseNone());
  addEventListener('hashchange', chooseByAddress);
  addEventListener('DOMContentLoaded', chooseByAddress);
  // An array is one stop for Tab; the arrow keys move within it.
  for (const array of all('.array')) {
    const tiles = all('.tile', array);
    const entry = array.querySelector('.cause') ?? tiles[0];
    for (const tile of tiles) {
      tile.setAttribute('role', 'button');
      tile.tabIndex = tile === entry ? 0 : -1;
    }
    array.parentNode.addEventListener('keydown', event => {
      const next = tileBeyond(event.target, event.key);
      if (next) {
        [event.target.tabIndex, next.tabIndex] = [-1, 0];
        next.focus();
      } else if (event.key === 'Enter' || event.key === ' ') {
        toggleTile(event.target);
      } else {
        return;
      }
      event.preventDefault();
    });
  }
  describeChosenTile();
}

// ---- Shading

function shadeArrays() {
  const limits = [0, 25, 50, 75, 90, Infinity];
  for (const tile of all('.tile')) {
    const percent = figureOf(tile, metricChoice.selectedIndex);
    const sign = tile.parentNode.classList.contains('dense') ? '' : '%';
    tile.dataset.shade = isNaN(percent) ? '' : limits.findIndex(limit => percent <= limit);
    tile.querySelector('.figure').textContent = isNaN(percent) ? '' : (percent > 0 && percent < 1 ? '<1' : Math.round(percent)) + sign;
  }
}

// ---- Sorting

const unitSizes = {ns: 1, us: 1e3, ms: 1e6, s: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30};

/** The figure that a cell begins with, such as "~1,200", "<0.1%", "3.2 us" or "0x1a0"; NaN if it has none. */
function figureIn(text) {
  const [, bound, number, unit] = /^[~+]?([<>]?)=?(0x[\da-f]+|-?\d[\d,]*(?:\.\d+)?(?:e[+-]?\d+)?) ?(\w*)/.exec(text) ?? [];
  if (number === undefined) return NaN;
  return Number(number.replaceAll(',', '')) * (unitSizes[unit] ?? 1) * {'': 1, '<': 0.9999, '>': 1.0001}[bound];
}

function sortTable(heading) {
  const table = heading.closest('table');
  const isText = heading.classList.contains('text');
  const ascending = heading.ariaSort ? heading.ariaSort === 'descending' : isText;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? 'ascending' : 'descending';
  const collator = new Intl.Collator('en', {numeric: true});
  const rows = [...table.tBodies[0].rows].map(row => {
    const text = row.cells[heading.cellIndex].textContent.trim();
    return {row, text, figure: isText ? 0 : figureIn(text)};
  });
  // What was not measured comes last either way.
  rows.sort((a, b) => isNaN(a.figure) - isNaN(b.figure) ||
      (isText ? collator.compare(a.text, b.text) : a.figure - b.figure || 0) * (ascending ? 1 : -1));
  table.tBodies[0].append(...rows.map(({row}) => row));
}

function makeSortable(within) {
  for (const table of all('table', within)) {
    if (table.tBodies[0].rows.length < 2) continue;
    for (const heading of table.rows[0].cells) {
      if (heading.textContent.trim()) heading.replaceChildren(element('button', {title: 'Sort'}, heading.textContent.trim()));
    }
  }
}

/** A large array's parts are parsed only when they are unfolded. The text is markup in which all names are escaped. */
function unpack({target: part}) {
  const packed = part.querySelector('noscript');
  if (!packed) return;
  packed.outerHTML = packed.textContent;
  makeSortable(part);
}

document.body.classList.add('scripted');
setUpChoosing();
makeSortable(document);
document.addEventListener('click', ({target}) => target.matches('th button') && sortTable(target.parentNode));
document.addEventListener('toggle', unpack, {capture: true});
if (metricChoice) {
  metricChoice.disabled = false;
  metricChoice.autocomplete = 'off';
  metricChoice.addEventListener('change', shadeArrays);
}
