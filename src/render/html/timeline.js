// The timeline that zooms. timeline_figure.cpp writes its data, and digest.hpp says how items are coded.
'use strict';

const countText = number => Math.round(number).toLocaleString('en-US');

function timeText(nanoseconds) {
  const [unit, size] = Object.entries({s: 1e9, ms: 1e6, us: 1e3}).find(([, least]) => nanoseconds >= least) ?? ['ns', 1];
  return `${Number((nanoseconds / size).toPrecision(4))} ${unit}`;
}

/** How many of the sorted numbers are at most `limit`. */
function countUpTo(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1; else high = middle;
  }
  return low;
}

/** One row. Its times are ticks of its group. It is decoded when it is first drawn. */
class Track {
  constructor(source) {
    this.source = source;
    this.name = source.title;
    this.role = source.className;
    this.isCounter = 'full' in source.dataset;
    this.full = Number(source.dataset.full ?? 1);
    const [until, first, step, levels] = (source.dataset.load ?? 'Infinity 0 1 ').split(' ');
    Object.assign(this, {exactUntil: Number(until), loadBegin: Number(first), step: Number(step), levels});
  }

  decode() {
    if (this.begins) return this;
    const bytes = atob(this.source.dataset.items);
    let at = 0;
    const take = () => {
      let number = 0;
      for (let worth = 1, byte = 128; byte >= 128; worth *= 128) {
        byte = bytes.charCodeAt(at++);
        number += (byte & 127) * worth;
      }
      return number;
    };
    let [begins, ends, tags] = [[], [], []];
    let inOrder = true;
    for (let end = 0; at < bytes.length;) {
      const step = take();
      const begin = step % 2 ? end - (step + 1) / 2 : end + step / 2;
      const length = take();
      inOrder &&= step % 2 === 0;
      if (length % 2) tags[begins.length] = take();
      begins.push(begin);
      ends.push(end = begin + Math.floor(length / 2));
    }
    if (!inOrder) {
      const order = [...begins.keys()].sort((a, b) => begins[a] - begins[b] || ends[b] - ends[a]);
      [begins, ends, tags] = [begins, ends, tags].map(list => order.map(index => list[index]));
    }
    Object.assign(this, {begins, ends, tags});
    // Before each item: the ticks that are covered, with nested items counted once, and how far any item reaches.
    this.covered = new Float64Array(begins.length + 1);
    this.reach = new Float64Array(begins.length + 1);
    for (let index = 0; index < begins.length; ++index) {
      this.reach[index + 1] = Math.max(this.reach[index], ends[index]);
      this.covered[index + 1] = this.covered[index] + (this.reach[index + 1] - Math.max(this.reach[index], begins[index])) * this.height(index);
    }
    const levels = atob(this.levels);
    this.loaded = new Float64Array(levels.length + 1);
    for (let index = 0; index < levels.length; ++index) this.loaded[index + 1] = this.loaded[index] + (levels.charCodeAt(index) / 255) ** 2 * this.step;
    return this;
  }

  /** From 0 to 1. */
  height(index) {
    return this.isCounter ? new Float32Array(Uint32Array.of(this.tags[index]).buffer)[0] / this.full : 1;
  }

  label(index) {
    return this.isCounter ? percentText(this.height(index) * this.full) : this.source.children[this.tags[index]]?.textContent ?? '';
  }

  exactBefore(tick) {
    const count = countUpTo(this.begins, tick);
    return count === 0 ? 0 : this.covered[count] - Math.max(this.reach[count] - tick, 0) * this.height(count - 1);
  }

  loadBefore(tick) {
    const place = Math.min(Math.max((tick - this.loadBegin) / this.step, 0), this.loaded.length - 1);
    const whole = Math.floor(place);
    return this.loaded[whole] + (place > whole ? (place - whole) * (this.loaded[whole + 1] - this.loaded[whole]) : 0);
  }

  /** The ticks that are covered before one. */
  before(tick) {
    if (tick <= this.exactUntil) return this.exactBefore(tick);
    return this.exactBefore(this.exactUntil) + this.loadBefore(tick) - this.loadBefore(this.exactUntil);
  }

  /** The first item that may show between two ticks, and the one after the last. */
  itemsBetween(from, to) {
    return [Math.max(countUpTo(this.reach, from - 1e-9) - 1, 0), countUpTo(this.begins, Math.min(to, this.exactUntil))];
  }
}

const headHeight = 26;
const rowHeight = 20;

/** A trace unit, a tile's counters or a process. Folded, it shows each of its rows as a thin stripe. */
class Group {
  constructor(source, timeline) {
    [this.scale, this.offset, this.end] = source.dataset.time.split(' ').map(Number);
    Object.assign(this, {timeline, tile: source.dataset.at, isHost: 'host' in source.dataset, zero: Number(source.dataset.zero)});
    this.tracks = [...source.children].map(track => new Track(track));
    this.unseen = new Track(source);
    // A log or a list of spans does not end with its last entry, as a trace and readings do.
    if (!('traced' in source.dataset) && !this.tracks[0].isCounter) this.end = Infinity;
    this.fold = element('button', {className: 'fold', ariaLabel: 'Rows of ' + source.title, onclick: () => this.open(!this.isOpen)});
    const choose = () => this.tile ? toggleTile(this.box) : this.open(!this.isOpen);
    const side = source.dataset.side ? [element('b', {className: 'side'}, source.dataset.side)] : [];
    const title = element('button', {className: 'title', title: source.title, tabIndex: -1, onclick: choose}, source.title);
    this.labels = element('div', {className: 'labels'}, element('div', {className: 'head'}, this.fold, ...side, title));
    this.canvas = element('canvas', {width: 0, height: 0, group: this});
    this.box = element('div', {className: 'group'}, this.labels, this.canvas);
    if (this.tile) this.box.dataset.tile = this.tile;
  }

  open(isOpen) {
    this.isOpen = this.fold.ariaExpanded = isOpen;
    this.height = headHeight + (isOpen ? this.tracks.length * rowHeight + 4 : 0);
    this.box.style.height = this.box.style.gridTemplateRows = this.height + 'px';
    for (const track of this.tracks) {
      if (isOpen) track.row ??= element('div', {}, element('span', {title: track.name}, track.name), element('span'));
      if (isOpen) this.labels.append(track.row); else track.row?.remove();
    }
    this.timeline.redraw();
  }

  tickAt(time) { return (time - this.offset) / this.scale; }

  lengthText(ticks) { return this.isHost ? timeText(ticks) : countText(ticks) + (Math.round(ticks) === 1 ? ' cycle' : ' cycles'); }

  draw() {
    const {width, from, to, colours} = this.timeline;
    const pen = this.timeline.penFor(this.canvas, this.height);
    const view = {from: this.tickAt(from), to: this.tickAt(to), width};
    view.perPixel = (view.to - view.from) / width;
    this.drawUnseen(pen, view);
    this.tracks.forEach((track, index) => {
      pen.fillStyle = colours[track.role];
      if (!this.isOpen) {
        const stripe = (headHeight - 2) / this.tracks.length;
        return this.drawColumns(pen, track.decode(), view, view.from, (x, share) => {
          pen.globalAlpha = 0.15 + 0.85 * share;
          pen.fillRect(x, 1 + index * stripe, 1, stripe);
        });
      }
      this.drawRow(pen, track.decode(), view, headHeight + index * rowHeight + 2, rowHeight - 4);
      const covered = track.before(view.to) - track.before(view.from);
      const whole = track.role === 'lost' ? view.to - view.from : this.recorded(track, view);
      track.row.dataset.covered = covered;
      track.row.lastChild.textContent =
          track.role === 'mark' ? '' : whole <= 0 ? '-' : (view.to > track.exactUntil ? '~' : '') + percentText(Math.min(100 * covered / whole, 100));
    });
  }

  /** The ticks of the view of which something is known. */
  recorded(track, view) {
    const isRead = track.isCounter && track.begins.length > 0;
    const from = Math.max(view.from, isRead ? track.begins[0] : 0);
    const to = Math.min(view.to, isRead && track.exactUntil === Infinity ? track.reach.at(-1) : this.end);
    return to - from - (this.unseen.before(to) - this.unseen.before(from));
  }

  /** Calls `fill(x, share)` for each column of pixels from `first` on that has anything. */
  drawColumns(pen, track, view, first, fill) {
    let x = Math.max(Math.floor((first - view.from) / view.perPixel), 0);
    let before = track.before(view.from + x * view.perPixel);
    let begun = countUpTo(track.begins, view.from + x * view.perPixel - 1e-9);
    for (; x < view.width; ++x) {
      const end = view.from + (x + 1) * view.perPixel;
      const [after, begunAfter] = [track.before(end), countUpTo(track.begins, end)];
      const share = Math.min((after - before) / view.perPixel, 1);
      if (share > 1e-9 || (begunAfter > begun && !track.isCounter)) fill(x, share);
      [before, begun] = [after, begunAfter];
    }
    pen.globalAlpha = 1;
  }

  drawUnseen(pen, view) {
    pen.fillStyle = this.timeline.hatching;
    this.drawColumns(pen, this.unseen.decode(), view, view.from, (x, share) => share > 0.5 && pen.fillRect(x, 0, 1, this.height));
    pen.fillRect(Math.min(Math.max((this.end - view.from) / view.perPixel, 0), view.width), 0, view.width, this.height);
  }

  drawRow(pen, track, view, top, height) {
    const [first, last] = track.itemsBetween(view.from, view.to);
    const oneByOne = last - first <= view.width / 4;
    const exactWidth = (track.exactUntil - view.from) / view.perPixel;
    this.drawColumns(pen, track, view, oneByOne ? Math.min(track.exactUntil, view.to) : view.from, (x, share) => {
      // Paler where the screen could show more than the page holds.
      pen.globalAlpha = x >= exactWidth && track.step > 2 * view.perPixel ? 0.45 : 1;
      const filled = Math.max(share * height, 1.5);
      pen.fillRect(x, top + height - filled, 1, filled);
    });
    const outer = [];
    for (let index = first; oneByOne && index < last; ++index) {
      const [begin, end] = [track.begins[index], track.ends[index]];
      while (outer.length > 0 && outer.at(-1) <= begin) outer.pop();
      const left = Math.max((begin - view.from) / view.perPixel, -2);
      const wide = Math.min((end - view.from) / view.perPixel, view.width + 2) - left;
      const filled = track.height(index) * Math.max(height - 4 * outer.length, 4);
      outer.push(end);
      if (wide < 0) continue;
      pen.fillStyle = this.timeline.colours[track.role];
      pen.fillRect(left, top + height - filled, Math.max(wide, begin === end ? 2 : 1), filled);
      if (track.isCounter || wide < 4) continue;
      pen.strokeStyle = pen.fillStyle = this.timeline.colours.back;
      pen.strokeRect(left, top + height - filled - 0.5, wide, filled + 1);
      if (track.role === 'wait') pen.fillStyle = '#000';
      const text = `${track.label(index)} ${this.isHost ? timeText(end - begin) : countText(end - begin)}`.trim();
      const holdsOthers = outer.length > 1 || track.begins[index + 1] < end;
      if (!holdsOthers && pen.measureText(text).width + 8 < wide) pen.fillText(text, Math.max(left, 0) + 4, top + height - 4);
    }
  }

  /** What lies under the pointer. */
  describe(time, y) {
    const track = this.tracks[Math.floor(this.isOpen ? (y - headHeight) / rowHeight : (y - 1) / (headHeight - 2) * this.tracks.length)];
    if (!track) return '';
    const tick = this.tickAt(time);
    if (tick >= track.decode().exactUntil) {
      const begin = tick - tick % track.step;
      const share = (track.loadBefore(begin + track.step) - track.loadBefore(begin)) / track.step;
      return `${track.name}\nabout ${percentText(100 * share)} over ${this.lengthText(track.step)}`;
    }
    const near = 2 * (this.timeline.to - this.timeline.from) / this.timeline.width / this.scale;
    const [first, last] = track.itemsBetween(tick - near, tick + near);
    if (last - first > 8 && track.ends[last - 1] - track.begins[last - 1] < near) {
      return `${track.name}\n${percentText(50 * (track.before(tick + near) - track.before(tick - near)) / near)} here; zoom in for each interval`;
    }
    let index = countUpTo(track.begins, tick) - 1;
    while (index >= first && track.ends[index] <= tick) --index;
    if (index < first) index = last - 1;
    if (index < first) return track.name;
    const [begin, end] = [track.begins[index], track.ends[index]];
    const start = this.timeline.placeText(begin * this.scale + this.offset);
    return `${track.name} ${track.label(index)}\n${begin === end ? 'at' : this.lengthText(end - begin) + ' from'} ${start}`;
  }
}

class Timeline {
  constructor(root) {
    const {unit, end, mhz} = root.dataset;
    Object.assign(this, {root, countsCycles: unit === 'cycles', end: Math.ceil(end), mhz: Number(mhz), from: 0, to: Math.ceil(end)});
    root.replaceChildren(document.getElementById('timeline-frame').content);
    this.lanes = root.querySelector('.lanes');
    this.ruler = root.querySelector('.ruler canvas');
    root.querySelector('.ruler .labels').textContent = `share of the view \u2502 ${unit}`;
    this.groups = [...document.getElementById('tracks').content.children].map(source => new Group(source, this));
    this.lanes.append(...this.groups.map(group => group.box));
    const hasFewRows = this.groups.reduce((rows, group) => rows + group.tracks.length, 0) <= 40;
    const cause = document.querySelector('.tile.cause')?.dataset.tile;
    const first = this.groups.some(group => cause && group.tile === cause) ? cause : document.querySelector('.budget')?.dataset.tile;
    for (const group of this.groups) group.open(hasFewRows || (first !== undefined && group.tile === first));
    this.listen();
    this.listenToPointer();
    const named = this.groups.find(group => group.isOpen);
    if (named) revealInBox(named.box);
    this.draw();
  }

  placeText(time) { return this.countsCycles ? 'cycle ' + countText(time) : countText(time) + ' ns'; }

  /** Whole units, at least a few, and within the run. */
  show(from, to) {
    const length = Math.min(Math.max(Math.round(to - from), 8), this.end);
    this.from = Math.min(Math.max(Math.round((from + to - length) / 2), 0), this.end - length);
    this.to = this.from + length;
    this.redraw();
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    this.show(around - (around - this.from) * factor, around + (this.to - around) * factor);
  }

  move(part) {
    const by = Math.sign(part) * Math.max(Math.abs(part) * (this.to - this.from), 1);
    this.show(this.from + by, this.to + by);
  }

  listen() {
    const actions = {in: () => this.zoom(0.5), out: () => this.zoom(2), earlier: () => this.move(-0.25),
                     later: () => this.move(0.25), whole: () => this.show(0, this.end)};
    const keys = {'+': 'in', '=': 'in', w: 'in', '-': 'out', s: 'out', ArrowLeft: 'earlier', a: 'earlier', ArrowRight: 'later', d: 'later', 0: 'whole'};
    for (const button of all('[data-do]', this.root)) button.onclick = actions[button.dataset.do];
    this.lanes.addEventListener('keydown', event => {
      if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      actions[keys[event.key]]();
    });
    this.inputs = all('input', this.root);
    for (const input of this.inputs) {
      input.onchange = () => {
        const [from, to] = this.inputs.map(each => Number(each.value.replace(/[,_ ]/g, '')));
        const length = this.to - this.from;
        if (from < to) this.show(from, Math.min(to, this.end));
        else if (from >= to) input === this.inputs[0] ? this.show(from, Math.min(from + length, this.end)) : this.show(Math.max(to - length, 0), to);
        else this.redraw();
      };
    }
    this.lanes.addEventListener('scroll', () => this.redraw());
    addEventListener('resize', () => this.redraw());
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.redraw());
    // On paper there is no box to scroll in, and no later frame.
    matchMedia('print').addEventListener('change', () => this.draw());
    document.addEventListener('tilechosen', () => {
      for (const group of this.groups) if (group.tile === chosenTile) group.open(true);
    });
  }

  listenToPointer() {
    const tip = this.root.querySelector('.tip');
    const stretch = element('div', {className: 'stretch'});
    const timeAt = x => this.from + (x - this.ruler.getBoundingClientRect().left) / this.width * (this.to - this.from);
    let drag = null;
    this.lanes.addEventListener('wheel', event => {
      const sideways = event.shiftKey ? event.deltaX || event.deltaY : Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : 0;
      if (event.ctrlKey || event.metaKey) this.zoom(event.deltaY > 0 ? 1.25 : 0.8, timeAt(event.clientX));
      else if (sideways) this.move(sideways / this.width);
      else return;
      event.preventDefault();
    }, {passive: false});
    this.lanes.addEventListener('pointerdown', event => {
      if (event.target.tagName !== 'CANVAS' || event.button !== 0) return;
      drag = {x: event.clientX, moves: event.shiftKey, from: this.from, to: this.to};
      event.target.setPointerCapture(event.pointerId);
    });
    this.lanes.addEventListener('pointermove', ({target, clientX, clientY, offsetY}) => {
      tip.textContent = drag ? '' : target.group?.describe(timeAt(clientX), offsetY) ?? '';
      tip.hidden = !tip.textContent;
      Object.assign(tip.style, {left: Math.min(clientX + 12, innerWidth - tip.offsetWidth - 24) + 'px', top: clientY + 16 + 'px'});
      if (drag?.moves) {
        const by = (drag.x - clientX) / this.width * (drag.to - drag.from);
        this.show(drag.from + by, drag.to + by);
      } else if (drag) {
        const {top, height} = this.lanes.getBoundingClientRect();
        Object.assign(stretch.style, {top: top + 'px', height: height + 'px', left: Math.min(drag.x, clientX) + 'px', width: Math.abs(drag.x - clientX) + 'px'});
        this.root.append(stretch);
      }
    });
    this.lanes.addEventListener('pointerup', ({clientX}) => {
      if (!drag || drag.moves || Math.abs(drag.x - clientX) < 4) return;
      this.show(Math.max(timeAt(Math.min(drag.x, clientX)), this.from), Math.min(timeAt(Math.max(drag.x, clientX)), this.to));
    });
    this.lanes.addEventListener('lostpointercapture', () => {
      drag = null;
      stretch.remove();
    });
    this.lanes.addEventListener('pointerleave', () => tip.hidden = true);
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  /** A clean canvas, with the ruler's lines. */
  penFor(canvas, height) {
    Object.assign(canvas, {width: this.width * devicePixelRatio, height: height * devicePixelRatio});
    const pen = canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '11px system-ui, sans-serif';
    pen.fillStyle = this.colours.line;
    for (const {x} of this.marks) pen.fillRect(Math.round(x), canvas === this.ruler ? 10 : 0, 1, height);
    return pen;
  }

  takeColours() {
    const style = getComputedStyle(this.root);
    const names = {region: 'work', call: 'memory', wait: 'wait', lost: 'lost', event: 'event', mark: 'ink', back: 'back', line: 'line', quiet: 'quiet'};
    this.colours = Object.fromEntries(Object.entries(names).map(([use, name]) => [use, style.getPropertyValue('--' + name)]));
    const pen = element('canvas', {width: 6, height: 6}).getContext('2d');
    pen.fillStyle = this.colours.line;
    for (let at = 0; at < 6; ++at) pen.fillRect(at, 5 - at, 1, 1);
    this.hatching = pen.createPattern(pen.canvas, 'repeat');
  }

  drawRuler() {
    const length = this.to - this.from;
    const least = Math.max(length * (30 + 7 * countText(this.to).length) / this.width, 1);
    const step = [1, 2, 5, 10].map(digit => digit * 10 ** Math.floor(Math.log10(least))).find(each => each >= least);
    const first = Math.ceil(this.from / step);
    this.marks = Array.from({length: Math.floor(this.to / step) - first + 1}, (_, index) => (first + index) * step)
        .map(time => ({time, x: (time - this.from) / length * this.width}));
    const pen = this.penFor(this.ruler, 32);
    // Where the view lies in the whole run.
    pen.fillRect(0, 2, this.width, 5);
    pen.fillStyle = this.colours.region;
    pen.fillRect(Math.min(this.from / this.end * this.width, this.width - 3), 2, Math.max(length / this.end * this.width, 3), 5);
    pen.fillStyle = this.colours.quiet;
    for (const {time, x} of this.marks) {
      if (x + 4 + pen.measureText(countText(time)).width < this.width) pen.fillText(countText(time), x + 4, 25);
    }
    [this.inputs[0].value, this.inputs[1].value] = [countText(this.from), countText(this.to)];
    this.root.querySelector('.length').textContent =
        !this.countsCycles ? timeText(length) : `${countText(length)} cycles` + (this.mhz ? ` (${timeText(length * 1000 / this.mhz)})` : '');
  }

  /** Says whether the page holds every interval of what is shown. */
  tellDetail(groups) {
    const coarse = groups.flatMap(group =>
      group.tracks.filter(track => track.exactUntil < Math.min(group.tickAt(this.to), group.end)).map(track => ({group, track})));
    const detail = this.root.querySelector('.detail');
    detail.classList.toggle('warning', coarse.length > 0);
    let text = 'Every interval and reading of what is shown is in the page.';
    if (coarse.length > 0) {
      const {group, track} = coarse.find(each => each.group.tile === chosenTile) ?? coarse[0];
      const cycle = time => Math.max(Math.round(group.tickAt(time) - group.zero), 0);
      const isPart = this.to - this.from < this.end / 2 && !isNaN(group.zero);
      const others = coarse.length > 1 ? `, and likewise ${coarse.length - 1} more (marked ~)` : '';
      text = `The page has no room for every interval: from ${this.placeText(track.exactUntil * group.scale + group.offset)} on, ` +
          `${track.name} is a mean over each ${group.lengthText(track.step)}${others}. ` + (group.isHost ? '-f perfetto has them all.' :
          `For more, make a page with ${group.tile ? `--tile ${group.tile} ` : ''}--cycles ${isPart ? cycle(this.from) + ':' + cycle(this.to) : 'FROM:TO'}.`);
    }
    if (detail.textContent !== text) detail.textContent = text;
  }

  /** Only the groups that can be seen have pixels. */
  draw() {
    this.frame = 0;
    this.width = Math.max(this.ruler.clientWidth, 1);
    this.takeColours();
    this.drawRuler();
    const [first, last] = [this.lanes.scrollTop - 2 * headHeight, this.lanes.scrollTop + this.lanes.clientHeight];
    const seen = [];
    let top = 0;
    for (const group of this.groups) {
      if (top + group.height > first && top < last) seen.push(group);
      else if (group.canvas.width > 0) group.canvas.width = group.canvas.height = 0;
      top += group.height + 1;
    }
    for (const group of seen) group.draw();
    this.tellDetail(seen);
  }
}

if (document.getElementById('timeline')) new Timeline(document.getElementById('timeline'));
