// Encodes a clip with the browser's own encoders.
import * as media from "mediabunny";

import type { Engine } from "../engine/engine.ts";

export type Container = "mp4" | "webm";

export interface Clip {
  frames: number;
  fps: number;
  width: number;
  height: number;
  hasSound: boolean;
}

/** Each in the order in which they are tried. */
const CODECS: Record<Container, { video: media.VideoCodec[]; audio: media.AudioCodec[] }> = {
  mp4: { video: ["avc"], audio: ["aac", "opus"] },
  webm: { video: ["vp9", "vp8"], audio: ["opus"] },
};
const SOUND = { numberOfChannels: 2, sampleRate: 48_000 };
const SOUND_QUALITY = new media.Quality({ bitrate: 160_000 });
const PICTURE_QUALITY = new media.Quality("high");
/** Those of the engine's planes. */
const COLORS: VideoColorSpaceInit = { primaries: "bt709", transfer: "iec61966-2-1", matrix: "bt709", fullRange: false };

const even = (side: number): number => side + (side % 2);

/** Null if the browser lacks an encoder that it needs. */
export async function codecsFor(container: Container, clip: Clip): Promise<{ video: media.VideoCodec; audio: media.AudioCodec | null } | null> {
  const picture = { width: even(clip.width), height: even(clip.height), frameRate: clip.fps, quality: PICTURE_QUALITY };
  const video = await media.getFirstEncodableVideoCodec(CODECS[container].video, picture);
  const audio = clip.hasSound ? await media.getFirstEncodableAudioCodec(CODECS[container].audio, { ...SOUND, quality: SOUND_QUALITY }) : null;
  return video && (audio || !clip.hasSound) ? { video, audio } : null;
}

/** `engine` must have begun the export. */
export async function encodeVideo(container: Container, clip: Clip, engine: Engine): Promise<Blob> {
  const codecs = await codecsFor(container, clip);
  if (!codecs) throw new Error("this browser has no encoder for it");
  const format = container === "mp4" ? new media.Mp4OutputFormat({ fastStart: "in-memory" }) : new media.WebMOutputFormat();
  const output = new media.Output({ format, target: new media.BufferTarget() });
  const onEncodedPacket = tagColors.bind(null, codecs.video);
  const video = new media.VideoSampleSource({ codec: codecs.video, quality: PICTURE_QUALITY, onEncodedPacket });
  const audio = codecs.audio && new media.AudioSampleSource({ codec: codecs.audio, quality: SOUND_QUALITY });
  output.addVideoTrack(video, { frameRate: clip.fps });
  if (audio) output.addAudioTrack(audio);
  await output.start();
  try {
    if (audio) await addSound(audio, await engine.call("exportSound"));
    await addFrames(video, clip, engine);
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  return new Blob([output.target.buffer ?? ""], { type: format.mimeType });
}

/** Firefox's encoder does not pass on the colours of its frames, and players believe a VP9 key frame before they believe its file. */
function tagColors(codec: media.VideoCodec, { type, data }: media.EncodedPacket, metadata?: EncodedVideoChunkMetadata): void {
  if (metadata?.decoderConfig) metadata.decoderConfig.colorSpace = COLORS;
  // In profile 0, the top three bits of the fifth byte are the colour space, and 2 is BT.709 (VP9, section 6.2).
  if (codec === "vp9" && type === "key") data[4] = ((data[4] ?? 0) & 0x1f) | (2 << 5);
}

async function addSound(source: media.AudioSampleSource, samples: Int16Array): Promise<void> {
  const inSecond = SOUND.numberOfChannels * SOUND.sampleRate;
  for (let second = 0; second * inSecond < samples.length; second++) {
    const data = samples.subarray(second * inSecond, (second + 1) * inSecond);
    const sample = new media.AudioSample({ ...SOUND, data, format: "s16", timestamp: second });
    await source.add(sample).finally(() => sample.close());
  }
  source.close();
}

async function addFrames(source: media.VideoSampleSource, { frames, fps, width, height }: Clip, engine: Engine): Promise<void> {
  const shape = { format: "I420", codedWidth: even(width), codedHeight: even(height), colorSpace: COLORS, duration: 1 / fps } as const;
  for (let frame = 0; frame < frames; frame++) {
    const sample = new media.VideoSample(await engine.call("exportPlanes", frame), { ...shape, timestamp: frame / fps });
    await source.add(sample).finally(() => sample.close());
    engine.onProgress(frame + 1);
  }
}
