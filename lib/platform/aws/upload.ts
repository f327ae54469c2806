import {
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  PutObjectCommand,
  UploadPartCommand,
  type CompletedPart,
  type S3Client,
} from '@aws-sdk/client-s3';

// Files go up from buffers of this size, as the SDK cannot send a stream again after a failure.
// S3's 10,000 parts then hold 83 GB.
const PART_BYTES = 8 * 2 ** 20;
const PARTS_AT_ONCE = 4;

type Chunks = Iterable<Buffer> | AsyncIterable<Buffer>;

/** At least one part, and all but the last are full. */
async function* partsOf(chunks: Chunks): AsyncGenerator<{ Body: Buffer; isLast: boolean }> {
  let part = Buffer.allocUnsafe(PART_BYTES);
  let used = 0;
  for await (const chunk of chunks) {
    for (let done = 0; done < chunk.length;) {
      if (used === PART_BYTES) {
        yield { Body: part, isLast: false };
        [part, used] = [Buffer.allocUnsafe(PART_BYTES), 0];
      }
      const copied = chunk.copy(part, used, done);
      used += copied;
      done += copied;
    }
  }
  yield { Body: part.subarray(0, used), isLast: true };
}

/** Returns how many requests it took. The bucket's lifecycle rule clears the parts of one that fails. */
export async function upload(
  s3: S3Client,
  object: { Bucket: string; Key: string; ContentType?: string },
  chunks: Chunks,
): Promise<number> {
  const { Bucket, Key } = object;
  const parts: Promise<CompletedPart>[] = [];
  let UploadId: string | undefined;
  try {
    for await (const { Body, isLast } of partsOf(chunks)) {
      if (isLast && parts.length === 0) {
        await s3.send(new PutObjectCommand({ ...object, Body }));
        return 1;
      }
      UploadId ??= (await s3.send(new CreateMultipartUploadCommand(object))).UploadId;
      const PartNumber = parts.length + 1;
      const part = s3
        .send(new UploadPartCommand({ Bucket, Key, UploadId, PartNumber, Body }))
        .then(({ ETag }) => ({ PartNumber, ETag }));
      // Its failure is thrown when its turn comes.
      part.catch(() => undefined);
      parts.push(part);
      await parts.at(-PARTS_AT_ONCE);
    }
    const MultipartUpload = { Parts: await Promise.all(parts) };
    await s3.send(new CompleteMultipartUploadCommand({ Bucket, Key, UploadId, MultipartUpload }));
    return parts.length + 2;
  } finally {
    await Promise.allSettled(parts);
  }
}
