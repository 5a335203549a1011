import argparse

from tests.standin import StandIn

parser = argparse.ArgumentParser(description="Serve the scripted model on 127.0.0.1.")
parser.add_argument("--port", type=int, default=8000)
server = StandIn(parser.parse_args().port, record=False)
print(server.url, flush=True)
server.serve_forever()
