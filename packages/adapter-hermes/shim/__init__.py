"""Hands Hermes's delegation calls to gate's TypeScript core, which decides."""

from . import calls, chat, conversations, probe, shell, usage
from .hermes import PluginContext


def register(ctx: PluginContext) -> None:
    ctx.register_hook("pre_tool_call", calls.decide)
    ctx.register_hook("pre_tool_call", calls.ask)
    ctx.register_hook("post_tool_call", calls.finish)
    ctx.register_hook("subagent_start", calls.child_started)
    ctx.register_hook("pre_llm_call", calls.surround_other_hooks)
    ctx.register_hook("pre_llm_call", shell.refresh)

    ctx.register_hook("post_api_request", usage.count)
    ctx.register_hook("subagent_stop", usage.report)

    ctx.register_hook("pre_llm_call", conversations.begin_turn)
    ctx.register_hook("subagent_start", conversations.adopt)
    ctx.register_hook("subagent_stop", conversations.forget_child)
    ctx.register_hook("on_session_finalize", conversations.forget)

    ctx.register_hook("pre_gateway_dispatch", chat.note_sender)
    ctx.register_command("gate", chat.run, "Show, grant or revoke consent to subagents", "[allow N|revoke]")
    ctx.register_cli_command(
        probe.COMMAND,
        "Report what gate can see, for gate-doctor",
        lambda _: None,
        lambda _: probe.report(ctx),
    )
