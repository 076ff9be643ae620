"""Headless Chromium, driven through its debugging pipe, so that the tests need no package beyond Python itself."""
import base64
import fcntl
import json
import os
import pathlib
import select
import subprocess
import tempfile

SECONDS_TO_ANSWER = 120


class Browser:
    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory()
        its_input, self.commands = os.pipe()
        self.answers, its_output = os.pipe()

        def connect():  # Chromium reads descriptor 3 and writes 4.
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (its_input, its_output)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        flags = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
                 '--disable-component-update', '--disable-sync', '--remote-debugging-pipe',
                 '--user-data-dir=' + self.profile.name] + (['--no-sandbox'] if os.geteuid() == 0 else [])
        self.process = subprocess.Popen(['chromium', *flags, 'about:blank'], preexec_fn=connect, close_fds=False,
                                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.unread, self.events, self.calls, self.session = b'', [], 0, {}
        target = self.call('Target.createTarget', url='about:blank')['targetId']
        self.session = {'sessionId': self.call('Target.attachToTarget', targetId=target, flatten=True)['sessionId']}
        for domain in 'Page', 'Runtime', 'Log', 'Network':
            self.call(domain + '.enable')
        self.call('Emulation.setFocusEmulationEnabled', enabled=True)
        self.resize(1280, 800)
        return self

    def __exit__(self, *_):
        os.close(self.commands)  # Chromium ends when its pipe does.
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.profile.cleanup()

    def _next_message(self):
        while b'\0' not in self.unread:
            more = select.select([self.answers], [], [], SECONDS_TO_ANSWER)[0] and os.read(self.answers, 1 << 20)
            if not more:
                raise RuntimeError('Chromium does not answer')
            self.unread += more
        message, _, self.unread = self.unread.partition(b'\0')
        return json.loads(message)

    def call(self, method, **parameters):
        self.calls += 1
        os.write(self.commands, json.dumps({'id': self.calls, 'method': method, 'params': parameters, **self.session}).encode() + b'\0')
        while (message := self._next_message()).get('id') != self.calls:
            self.events.append(message)
        if 'error' in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message['result']

    def open(self, path, fragment=''):
        self.events = []
        self.address = pathlib.Path(path).resolve().as_uri()
        self.call('Page.navigate', url=self.address + fragment)
        while not any(event.get('method') == 'Page.loadEventFired' for event in self.events):
            self.events.append(self._next_message())

    def value(self, expression):
        answer = self.call('Runtime.evaluate', expression=expression, returnByValue=True, awaitPromise=True)
        if 'exceptionDetails' in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer['result'].get('value')

    def each(self, selector, what='textContent'):
        """A property of every element that matches."""
        return self.value(f'[...document.querySelectorAll({json.dumps(selector)})].map(each => each.{what})')

    def settle(self):
        self.value('new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))')

    def place_of(self, selector, across=0.5):
        """A point of the first element that matches, which is scrolled into sight."""
        box = self.value(f'''(found => (found.scrollIntoView({{block: 'center'}}), found.getBoundingClientRect().toJSON()))(
            document.querySelector({json.dumps(selector)}))''')
        return {'x': box['x'] + across * box['width'], 'y': box['y'] + box['height'] / 2}

    def drag(self, start, end):
        for kind, place in ('mouseMoved', start), ('mousePressed', start), ('mouseMoved', end), ('mouseReleased', end):
            self.call('Input.dispatchMouseEvent', type=kind, button='left', clickCount=1, **place)
        self.settle()

    def click(self, selector):
        place = self.place_of(selector)
        self.drag(place, place)

    def press(self, *keys):
        for key in keys:
            self.call('Input.dispatchKeyEvent', type='keyDown', key=key, text='\r' if key == 'Enter' else '')
            self.call('Input.dispatchKeyEvent', type='keyUp', key=key)
        self.settle()

    def resize(self, width, height):
        self.call('Emulation.setDeviceMetricsOverride', width=width, height=height, deviceScaleFactor=1, mobile=False)

    def complaints(self):
        """Since the page was opened: all that came to the console, and every request for anything but the page."""
        noisy = {'Runtime.exceptionThrown', 'Runtime.consoleAPICalled', 'Log.entryAdded', 'Page.javascriptDialogOpening'}
        requests = [event['params']['request']['url'] for event in self.events if event.get('method') == 'Network.requestWillBeSent']
        return ([event['params'] for event in self.events if event.get('method') in noisy] +
                [url for url in requests if url != self.address and not url.startswith('data:')])

    def screenshot(self, path):
        pathlib.Path(path).write_bytes(base64.b64decode(self.call('Page.captureScreenshot')['data']))
