// The page's end of the line to Python, which runs in a worker.

import { byId } from "./dom.js";

const asset = (name) => new URL(name, import.meta.url);

// Python waits for the page in the middle of a program. A browser that cannot suspend
// WebAssembly lets it wait on a request instead, which a service worker answers.
async function openMailbox() {
  if (!navigator.serviceWorker) {
    throw new Error("This browser can run Python only on a page that is served over HTTPS.");
  }
  const registration = await navigator.serviceWorker.register(asset("mailbox.js"));
  const coming = registration.installing ?? registration.waiting;
  while (coming && !["activated", "redundant"].includes(coming.state)) {
    await new Promise((changed) => (coming.onstatechange = changed));
  }
  return { name: crypto.randomUUID(), registration };
}

export class Python {
  #archives;
  #deliver = null;
  #held = [];
  #number = 0;
  #onMessage = () => {};

  constructor(archives) {
    this.#archives = archives;
    this.#start();
  }

  // Ends whatever Python is doing. Only answers to the latest request are passed on.
  request(request, onMessage) {
    this.#onMessage = onMessage;
    this.#held = [];
    this.send({ ...request, number: ++this.#number });
  }

  send(message) {
    if (this.#deliver) this.#deliver(message);
    else this.#held.push(message);
  }

  async #start() {
    this.#deliver = null;
    this.#showProgress(0);
    try {
      const mailbox = WebAssembly.Suspending ? null : await openMailbox();
      const worker = new Worker(asset("worker.js"), { type: "module" });
      worker.onerror = () => this.#showFailure("its worker did not start");
      worker.onmessage = ({ data }) => this.#receive(JSON.parse(data), worker, mailbox);
      worker.postMessage({ archives: this.#archives, mailbox: mailbox?.name });
    } catch (error) {
      this.#showFailure(error.message);
    }
  }

  #receive(message, worker, mailbox) {
    if ("loaded" in message) {
      this.#showProgress(message.loaded);
    } else if (message.ready) {
      byId("loading").hidden = true;
      this.#deliver = mailbox
        ? (sent) => mailbox.registration.active.postMessage({ to: mailbox.name, sent })
        : (sent) => worker.postMessage(sent);
      this.#held.splice(0).forEach(this.#deliver);
    } else if (message.died) {
      worker.terminate();
      if (!this.#deliver) return this.#showFailure(message.died);
      this.#onMessage({ failure: `Python has stopped, and is being loaded again: ${message.died}` });
      this.#start();
    } else if (message.number === this.#number) {
      this.#onMessage(message);
    }
  }

  #showProgress(share) {
    const [bar, words] = byId("loading").children;
    byId("loading").hidden = false;
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
    const doing = share < 1 ? "Loading Python" : "Starting Python";
    if (words.textContent !== doing) words.textContent = doing;
  }

  #showFailure(cause) {
    byId("loading").classList.add("failed");
    byId("loading").lastElementChild.textContent = `Python could not be loaded: ${cause}`;
  }
}
