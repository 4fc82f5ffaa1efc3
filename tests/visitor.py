"""Works the page by requests, with real workers but no browser."""

import html
import io
import re

from maxent.web.jobs import Jobs
from maxent.web.server import create_app
from maxent.web.workspace import Workspace


class Visitor:
    """One server on a workspace. It fills in forms, starting from their examples."""

    def __init__(self, folder):
        self.workspace = Workspace(folder)
        self.jobs = Jobs(self.workspace)
        self.client = create_app(self.jobs).test_client()

    def post(self, address, **values):
        """A pair of bytes and a name is an upload, and `NAME_kept` a file of the workspace."""
        data = {}
        for name, value in values.items():
            if isinstance(value, tuple):
                data[f"{name}-file"] = io.BytesIO(value[0]), value[1]
            else:
                data[name.replace("_kept", "-kept")] = value
        return self.client.post(f"/{address}", data=data)

    def start(self, address, **values):
        reply = self.post(address, **values)
        assert reply.status_code == 303, reply.text
        return self.jobs.get(re.search(r"/jobs/(\w+)", reply.location)[1])

    def send(self, address, **values):
        job = self.start(address, **values)
        job.wait(300)
        return job

    def get(self, job, part=""):
        return self.client.get(f"/jobs/{job.id}{part}")

    def error(self, job, field):
        """The message that stands beside a field."""
        found = re.search(f'id="{field}-error".*?>(.*?)</p>', self.get(job).text, re.S)
        assert found, job.end
        return html.unescape(found[1])

    def model(self, job):
        """The item that a job has made."""
        return self.workspace.item(job.end["model"])


def rows(job, number=0):
    """The rows that the page shows."""
    assert job.end["state"] == "done", job.end
    return job.result["tables"][number]["rows"]
