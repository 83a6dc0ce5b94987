// File inputs. The system's chooser is never opened: the files come from the task.

/* exported Files */

const Files = (() => {
  /** @type {WeakMap<Element, HTMLInputElement>} The input that a press on each of these buttons asked to fill. */
  const opened = new WeakMap();

  return {
    /** @param {HTMLElement} element */
    inputOf(element) {
      const named = element instanceof HTMLLabelElement ? element.control : element;
      return named instanceof HTMLInputElement && named.type === "file" ? named : opened.get(element);
    },

    /**
     * @param {Element} button
     * @param {HTMLInputElement} input
     */
    link: (button, input) => void opened.set(button, input),

    /**
     * @param {number} id
     * @param {{ name: string, type: string, base64: string }[]} files
     */
    give(id, files) {
      const input = Files.inputOf(Successors.get(id));
      if (!input) throw new Refusal("the element is not a file input. Click what opens the file chooser first");
      if (input.disabled) throw new Refusal("the file input is disabled. Do first what the page asks for");
      if (files.length > 1 && !input.multiple) throw new Refusal("the input takes a single file. Name one");
      const transfer = new DataTransfer();
      for (const { name, type, base64 } of files) {
        const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
        transfer.items.add(new File([bytes], name, { type }));
      }
      input.files = transfer.files;
      Fields.changed(input);
    },
  };
})();
