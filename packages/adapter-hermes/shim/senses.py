"""Reports the facts about a conversation's surroundings. The core says what they mean."""

import sys

from . import hermes
from .conversations import Conversation
from .hermes import Json, approval, call, find

GRANT = "plugin_rule:delegate_task:spawn-subagents"


def attendance(root: Conversation) -> Json:
    """Who could answer a question. None stands for what this build does not reveal."""
    key = call(approval("get_current_session_key"))
    listeners = approval("_gateway_notify_cbs")
    frozen = approval("_YOLO_MODE_FROZEN")
    return {
        "platform": root.platform,
        "interactive": call(approval("_is_interactive_cli")),
        # `chat -q` claims to be interactive, but draws no screen on which to ask.
        "screen": bool(call(find("get_app_or_none", "prompt_toolkit.application.current")))
        and sys.stdin is not None
        and sys.stdin.isatty(),
        "gateway": call(approval("_is_gateway_approval_context")),
        "listening": None if listeners is None else key in listeners,
        "singleQuery": call(approval("_is_single_query_approval_context")),
        "unattendedPlatform": call(approval("_is_unattended_platform_approval_context")),
        "bypass": call(approval("is_approval_bypass_active")),
        "yolo": None if frozen is None else bool(frozen or call(approval("is_current_session_yolo_enabled"))),
    }


def grants(approval_key: str, config: Json) -> Json:
    allowlist = config.get("command_allowlist")
    return {
        "profile": isinstance(allowlist, list) and GRANT in allowlist,
        "process": bool(call(approval("is_approved"), "no session has this key", GRANT)),
        "session": bool(call(approval("is_approved"), approval_key, GRANT)),
    }


def surroundings(root: Conversation, config: Json) -> Json:
    return {
        "place": hermes.place(),
        "attendance": attendance(root),
        "grants": grants(root.approval_key, config),
        "delegation": hermes.section(config, "delegation", "model", "max_iterations"),
        "approvals": hermes.section(config, "approvals", "cron_mode", "single_query_mode", "unattended_mode"),
    }
