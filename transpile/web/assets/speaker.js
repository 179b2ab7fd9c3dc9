// Square waves one after another, and beside them a stream of samples.

const LOUDNESS = 0.06;
// At full speed notes come faster than they can be played, and the rest are dropped.
const LONGEST_BACKLOG = 0.5;
// A stream starts this late, so that its next part is there in time.
const HEAD_START = 0.1;

export class Speaker {
  on = true;
  #context = null;
  #volume = null;
  #notesEnd = 0;
  #streamEnd = 0;

  // Browsers allow sound only once the person has pressed something.
  wake() {
    this.#context ??= new AudioContext();
    this.#context.resume();
  }

  play(notes) {
    if (!this.on || !this.#context) return;
    const now = this.#context.currentTime;
    for (const [seconds, frequency] of notes) {
      const start = Math.max(this.#notesEnd, now);
      if (start > now + LONGEST_BACKLOG) return;
      const wave = new OscillatorNode(this.#context, { type: "square", frequency });
      this.#start(wave, start);
      wave.stop((this.#notesEnd = start + seconds));
    }
  }

  stream(base64, sampleRate) {
    if (!this.on || !this.#context || !base64) return;
    const now = this.#context.currentTime;
    if (this.#streamEnd > now + LONGEST_BACKLOG) return;
    const samples = Float32Array.from(atob(base64), (byte) => (byte.charCodeAt(0) - 128) / 48);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const start = this.#streamEnd > now ? this.#streamEnd : now + HEAD_START;
    this.#start(new AudioBufferSourceNode(this.#context, { buffer }), start);
    this.#streamEnd = start + buffer.duration;
  }

  hush() {
    this.#volume?.disconnect();
    this.#volume = null;
    this.#notesEnd = this.#streamEnd = 0;
  }

  #start(source, time) {
    if (!this.#volume) {
      this.#volume = new GainNode(this.#context, { gain: LOUDNESS });
      this.#volume.connect(this.#context.destination);
    }
    source.connect(this.#volume);
    source.start(time);
  }
}
