import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

from tests.long_term import UNRELATED, Talk


def test_a_chroma_server_behind_a_path_and_a_password(server, tmp_path, monkeypatch):
    class Proxy(BaseHTTPRequestHandler):
        def forward(self):
            body, status, content = self.rfile.read(int(self.headers["content-length"] or 0)), 401, b"{}"
            if self.path.startswith("/vectors/") and self.headers["authorization"] == login:
                address, kind = server[0] + self.path.removeprefix("/vectors"), {"content-type": "application/json"}
                reply = requests.request(self.command, address, data=body, headers=kind, timeout=10)
                status, content = reply.status_code, reply.content
            statuses.append(status)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_DELETE = forward

    login, statuses = f"Basic {b64encode(b'ana:p@ss').decode()}", []
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("MEMLAB_CHROMA_URL", f"http://ana:p%40ss@127.0.0.1:{proxy.server_port}/vectors/")
        talk = Talk("vector", tmp_path).say("My cat is called Quillon.", *UNRELATED).later()
        assert "Quillon" in talk.sent("What is my cat called?") and not talk.failures
        talk.memory.close()
        proxy.shutdown()
    assert len(statuses) > 2 and 401 not in statuses
