// libsql reads only files on a disk. SQLite's WebAssembly build lets its reads be answered here.
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type { Connection, FileBytes, SqlValue } from '../../../sqlite/source.js';

const VFS = 'legwork-remote';

type Bytes = Pick<FileBytes, 'size' | 'read'>;
type Struct = { pointer: number } & Record<`$${string}`, unknown>;
type StructClass = (new (pointer?: number) => Struct & { dispose(): void }) & {
  structInfo: { sizeof: number };
};

export class WasmEngine {
  readonly #sqlite: Sqlite3Static;
  /** By SQLite's pointer to each. */
  readonly #files = new Map<number, Bytes>();
  #opening: Bytes | undefined;
  /** What a read threw. SQLite hands on only a code. */
  #failure: Error | undefined;

  private constructor(sqlite: Sqlite3Static) {
    this.#sqlite = sqlite;
    this.#installFileSystem();
  }

  static async load(): Promise<WasmEngine> {
    const { default: initialise } = await import('@sqlite.org/sqlite-wasm');
    return new WasmEngine(await initialise());
  }

  connect(file: Bytes): Connection {
    this.#opening = file;
    const filename = 'file:remote?immutable=1';
    const database = this.#guarded(
      () => new this.#sqlite.oo1.DB({ filename, flags: 'r', vfs: VFS }),
    );
    const ask = (sql: string, values: readonly SqlValue[] = []) =>
      this.#guarded(() => database.selectObjects(sql, values.length > 0 ? values : undefined));
    ask('PRAGMA temp_store = memory');
    return {
      exec: (sql) => void this.#guarded(() => database.exec(sql)),
      run(sql, values) {
        ask(sql, values);
        return database.changes();
      },
      all: (sql, values) => ask(sql, values).map((row) => ({ ...row })),
      close: () => database.close(),
    };
  }

  /** Throws what a read threw, and gives SQLite's own errors the code that libsql would. */
  #guarded<Result>(work: () => Result): Result {
    this.#failure = undefined;
    try {
      return work();
    } catch (error) {
      const [code] = /^SQLITE_[A-Z]+/.exec((error as Error).message) ?? [];
      throw (this.#failure as Error | undefined) ?? Object.assign(error as Error, { code });
    }
  }

  #read(pointer: number, address: number, length: number, offset: bigint): number {
    const { capi, wasm } = this.#sqlite;
    try {
      const into = wasm.heap8u().subarray(address, address + length);
      const count = this.#files.get(pointer)?.read(into, Number(offset)) ?? 0;
      into.fill(0, count);
      return count === length ? 0 : capi.SQLITE_IOERR_SHORT_READ;
    } catch (error) {
      this.#failure = error as Error;
      return capi.SQLITE_IOERR_READ;
    }
  }

  /** An immutable database is never locked or written, and has no journal. */
  #installFileSystem(): void {
    const { capi, wasm, vfs } = this.#sqlite;
    const structs = capi as unknown as Record<
      'sqlite3_vfs' | 'sqlite3_io_methods' | 'sqlite3_file',
      StructClass
    >;
    const io = Object.assign(new structs.sqlite3_io_methods(), { $iVersion: 1 });
    const { $xRandomness, $xSleep, $xCurrentTime } = new structs.sqlite3_vfs(
      capi.sqlite3_vfs_find(null),
    );
    const system = Object.assign(new structs.sqlite3_vfs(), {
      $iVersion: 1,
      $szOsFile: structs.sqlite3_file.structInfo.sizeof,
      $mxPathname: 512,
      $xRandomness,
      $xSleep,
      $xCurrentTime,
    });
    // No function may serve twice: it would be installed once, with the first one's signature.
    const ofFiles = {
      xRead: this.#read.bind(this),
      xFileSize: (pointer: number, address: number) => {
        wasm.poke64(address, BigInt(this.#files.get(pointer)?.size ?? 0));
        return 0;
      },
      xClose: (pointer: number) => {
        this.#files.delete(pointer);
        return 0;
      },
      xLock: () => 0,
      xUnlock: () => 0,
      xSectorSize: () => 0,
      xFileControl: () => capi.SQLITE_NOTFOUND,
      xDeviceCharacteristics: () => capi.SQLITE_IOCAP_IMMUTABLE,
    };
    const xOpen = (_system: number, _name: number, pointer: number) => {
      const file = new structs.sqlite3_file(pointer);
      file.$pMethods = this.#opening === undefined ? 0 : io.pointer;
      file.dispose();
      if (this.#opening === undefined) return capi.SQLITE_CANTOPEN;
      this.#files.set(pointer, this.#opening);
      this.#opening = undefined;
      return 0;
    };
    const xFullPathname = (_system: number, name: number, room: number, out: number) =>
      wasm.cstrncpy(out, name, room) < room ? 0 : capi.SQLITE_CANTOPEN;
    vfs.installVfs({
      io: { struct: io, methods: ofFiles },
      vfs: { struct: system, name: VFS, methods: { xOpen, xFullPathname, xGetLastError: () => 0 } },
    } as never);
  }
}
