"""One document in each of the forms that people and their programs save it in."""

import json
import re


def scalar(value):
    is_word = isinstance(value, str) and re.fullmatch(r"[a-z_]\w*_\w*|[a-z]{6,}", value)
    return value if is_word else json.dumps(value, ensure_ascii=False)


def is_filled(value):
    return isinstance(value, (dict, list)) and len(value) > 0


def flow(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{scalar(key)}: {flow(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(flow, value))}]" if isinstance(value, list) else scalar(value)


def block(value, indent="", list_tag=""):
    is_mapping, lines = isinstance(value, dict), []
    for key, item in value.items() if is_mapping else enumerate(value):
        head = f"{indent}{scalar(key)}:" if is_mapping else f"{indent}-"
        if is_filled(item):
            tag = list_tag if isinstance(item, list) else ""
            lines.append(f"{head}{tag}\n{block(item, indent + '  ', list_tag)}")
        else:
            lines.append(f"{head} {flow(item)}\n")
    return "".join(lines)


def shared(value, anchors):
    """Each mapping is merged in, and what was written before is an alias."""
    if not is_filled(value):
        return flow(value)
    if flow(value) in anchors:
        return f"*a{anchors[flow(value)]} "
    number = anchors[flow(value)] = len(anchors)
    if isinstance(value, list):
        return f"&a{number} [{', '.join(shared(item, anchors) for item in value)}]"
    entries = ", ".join(f"{scalar(key)}: {shared(item, anchors)}" for key, item in value.items())
    return f"{{<<: &a{number} {{{entries}}}}}"


def changed(value, order=list, leaf=lambda leaf: leaf):
    if isinstance(value, dict):
        return {key: changed(value[key], order, leaf) for key in order(value)}
    return [changed(item, order, leaf) for item in value] if is_filled(value) else leaf(value)


def quoted(value):
    return str(value) if type(value) in (int, float) else value


def saved_forms(document):
    text, indented = block(document), json.dumps(document, indent=2, ensure_ascii=False)
    tabs = json.dumps(document, indent="\t")
    return {
        "block": text,
        "flow": flow(document),
        "crlf": text.replace("\n", "\r\n"),
        "byte-order-mark": text.encode("utf-8-sig"),
        "utf-16-le": ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
        "utf-16-be": ("\ufeff" + text).encode("utf-16-be"),
        "document-marks": f"%YAML 1.1\n---\n{text}...\n",
        "comments": "# ours\n\n" + text.replace("\n", "  # 100% fine\n\n# and: [\n"),
        "sorted-keys": block(changed(document, sorted)),
        "reversed-keys": block(changed(document, reversed)),
        "quoted-numbers": block(changed(document, leaf=quoted)),
        "anchors-and-merge-keys": shared(document, {}),
        "python-tuples": block(document, list_tag=" !!python/tuple"),
        "json-compact": json.dumps(document, separators=(",", ":")),
        "json-tabs": tabs,
        "json-tabs-outside": "\t" + tabs.replace("\n", "\n\t") + "\n\t\n",
        "json-colons-below": json.dumps(document, separators=("\n,", "\n:")),
        "json-crlf-and-mark": indented.replace("\n", "\r\n").encode("utf-8-sig"),
        "json-utf-16": tabs.encode("utf-16"),
    }
