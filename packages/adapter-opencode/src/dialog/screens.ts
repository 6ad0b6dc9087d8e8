import type { Answer } from "@gate/core";
import type { Choice, Screen } from "./attend.js";

export interface TerminalApi1 {
  route: { current: { name: string; params?: { sessionID?: string } } };
  ui: {
    DialogSelect(props: {
      title: string;
      placeholder: string;
      options: Choice[];
      skipFilter: boolean;
      onSelect(choice: Choice): void;
    }): unknown;
    dialog: {
      replace(render: () => unknown, onClose: () => void): void;
      setSize(size: "large"): void;
      clear(): void;
    };
  };
  lifecycle: { onDispose(dispose: () => void): unknown };
}

export interface TerminalApi2 {
  ui: {
    router: { current(): { type: string; sessionID?: string } };
    dialog: {
      select(props: {
        title: string;
        placeholder: string;
        options: Choice[];
        search(): Choice[];
      }): Promise<Answer | undefined>;
      set(options: { size: "large" }): void;
      clear(): void;
    };
  };
}

// Both dialogs have a search field. It filters nothing, so that typed text cannot move the cursor to a yes.
const placeholder = "Choose with the arrow keys";

export function screenOf1({ route, ui }: TerminalApi1): Screen {
  return {
    session: () => route.current.params?.sessionID,
    select: (title, options) =>
      new Promise((resolve) => {
        const onSelect = ({ value }: Choice) => {
          resolve(value);
          ui.dialog.clear();
        };
        ui.dialog.replace(
          () => ui.DialogSelect({ title, placeholder, options, skipFilter: true, onSelect }),
          () => resolve(undefined),
        );
        ui.dialog.setSize("large");
      }),
    close: () => ui.dialog.clear(),
  };
}

export function screenOf2({ ui }: TerminalApi2): Screen {
  return {
    session: () => ui.router.current().sessionID,
    select(title, options) {
      const answer = ui.dialog.select({ title, placeholder, options, search: () => options });
      ui.dialog.set({ size: "large" });
      return answer;
    },
    close: () => ui.dialog.clear(),
  };
}
