// Square waves, one after another.

const LOUDNESS = 0.06;
// At full speed notes come faster than they can be played, and the rest are dropped.
const LONGEST_BACKLOG = 0.5;

export class Speaker {
  on = true;
  #context = null;
  #volume = null;
  #freeAt = 0;

  // Browsers allow sound only once the person has pressed something.
  wake() {
    this.#context ??= new AudioContext();
    this.#context.resume();
  }

  play(notes) {
    const context = this.#context;
    if (!this.on || !context) return;
    if (!this.#volume) {
      this.#volume = new GainNode(context, { gain: LOUDNESS });
      this.#volume.connect(context.destination);
    }
    for (const [seconds, frequency] of notes) {
      const start = Math.max(this.#freeAt, context.currentTime);
      if (start > context.currentTime + LONGEST_BACKLOG) return;
      const wave = new OscillatorNode(context, { type: "square", frequency });
      wave.connect(this.#volume);
      wave.start(start);
      wave.stop((this.#freeAt = start + seconds));
    }
  }

  hush() {
    this.#volume?.disconnect();
    this.#volume = null;
    this.#freeAt = 0;
  }
}
