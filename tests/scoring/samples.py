"""Small made-up references, checklists, and a judge of the tests' own on the loopback address."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.commands import write_lines


def person(identity, detail):
    anchor = {"id_features": {"detail_description": detail}}
    return {
        "ref_id": identity,
        "type": "person",
        "semantic_description": "x",
        "appearance_anchor": anchor,
    }


def shot(identity, start, end, who):
    return {
        "shot_id": identity,
        "time_range": [start, end],
        "shot_transfer": "Cut.",
        "camera": {},
        "visual_description": [
            {"sub_shot_time": [start, end], "sub_shot_content": f"[{who}] waves."}
        ],
        "active_events": [],
        "references_in_shot": [who],
    }


TRUTH = {
    "references": [person("PERSON_1", "A baker.")],
    "events": [],
    "shots": [shot("a", 0, 1, "PERSON_1"), shot("b", 1, 2, "PERSON_1")],
}
GUESS = {
    "references": [person("PERSON_2", "A cook.")],
    "events": [],
    "shots": [shot("a", 0, 1, "PERSON_2"), shot("b", 2, 3, "PERSON_2")],
}


def structured_files(truth=TRUTH, guess=GUESS):
    video = {"video_path": "v/street.mp4"}
    reference = write_lines("reference.jsonl", [{**video, "mtss_caption": truth}])
    return reference, write_lines(
        "guess.jsonl", [{**video, "status": "success", "model_prediction": guess}]
    )


def checklist_files():
    """Two clips, with three questions and one."""

    def items(*questions):
        return [{"Tags": "object；colour", "Question": question} for question in questions]

    rows = [
        {
            "id": "street",
            "text_checklist": items("A sign?"),
            "instance_checklist": items("A man?", "", "A cup?"),
        },
        {"id": "yard", "instance_checklist": items("A gate?")},
    ]
    captions = [{"image_id": row["id"], "caption": f"A man in a {row['id']}."} for row in rows]
    return write_lines("checklist.jsonl", rows), write_lines("quokka.jsonl", captions)


@contextmanager
def judge_server(answer):
    """`answer(prompt, nth time asked)` gives a text, a status, `slow`, `cut` or `torn`."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][
                0
            ]["content"]
            asked.append((prompt, self.headers["Authorization"], self.path))
            said = answer(prompt, [each[0] for each in asked].count(prompt))
            time.sleep(1 if said == "slow" else 0)
            message = {"content": "yes" if said in ("slow", "cut", "torn") else said}
            body = json.dumps(
                {
                    "choices": [
                        {"message": message, "finish_reason": "length" if said == "cut" else "stop"}
                    ]
                }
            )
            with suppress(OSError):
                self.send_response(said if isinstance(said, int) else 200)
                self.send_header("Content-Length", str(len(body) + 50 * (said == "torn")))
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield ("--judge", f"http://127.0.0.1:{server.server_port}", "--judge-model", "j"), asked
        finally:
            server.shutdown()
