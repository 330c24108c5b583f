"""`serve.py FOLDER PORT` serves the page to this machine alone. With port 0 it takes any that is free."""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # A script and a module from different builds do not work together.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are logged."""


folder, port = sys.argv[1:]
try:
    with ThreadingHTTPServer(("127.0.0.1", int(port)), partial(Handler, directory=folder)) as server:
        print(f"Serving http://localhost:{server.server_port}/ until Ctrl-C", flush=True)
        server.serve_forever()
except OSError as error:
    sys.exit(f"Cannot serve on port {port}: {error.strerror}. Choose another with --port")
except KeyboardInterrupt:
    pass
