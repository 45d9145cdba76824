using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Statescope
{
    /// <summary>Text on its way to and from the native library.</summary>
    internal static unsafe class Utf8
    {
        /// <summary>Longer text is cut. The library keeps only 1,024 bytes of a name, but a path holds several.</summary>
        private const int MaxCharacters = 8192;

        public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>How many bytes to put on the stack for <see cref="Write"/>.</summary>
        public static int Room(string? text) => (Math.Min(text?.Length ?? 0, MaxCharacters) * 3) + 1;

        public static byte* Write(string? text, byte* room)
        {
            ReadOnlySpan<char> kept = text.AsSpan(0, Math.Min(text?.Length ?? 0, MaxCharacters));
            room[kept.IsEmpty ? 0 : Encoding.UTF8.GetBytes(kept, new Span<byte>(room, kept.Length * 3))] = 0;
            return room;
        }
    }

    /// <summary>Native memory for the arguments of one call that is not made often.</summary>
    internal sealed unsafe class Arguments : IDisposable
    {
        private readonly List<IntPtr> blocks = new();

        public byte* Text(string? text) => text == null ? null : (byte*)Keep(Marshal.StringToCoTaskMemUTF8(text));

        public Native.List List<TItem, TNative>(IEnumerable<TItem> items, Func<TItem, TNative> convert)
            where TNative : unmanaged
        {
            TNative[] all = items.Select(convert).ToArray();
            var copy = (TNative*)Keep(Marshal.AllocCoTaskMem(all.Length * sizeof(TNative)));
            all.CopyTo(new Span<TNative>(copy, all.Length));
            return new Native.List { Items = copy, Count = (nuint)all.Length };
        }

        public Native.List Names(IEnumerable<string> names) => List(names, name => (IntPtr)Text(name));

        public void Dispose() => blocks.ForEach(Marshal.FreeCoTaskMem);

        private IntPtr Keep(IntPtr block)
        {
            blocks.Add(block);
            return block;
        }
    }

    /// <summary>The native name of a source file. The library tells files by address, so these are never freed.</summary>
    internal sealed unsafe class SourceFile
    {
        private static readonly ConcurrentDictionary<string, SourceFile> All = new();
        // The compiler passes the same string from one call site each time, which saves hashing the path.
        private static readonly SourceFile?[] ByLine = new SourceFile?[256];

        private readonly string path;
        private readonly byte* native;

        private SourceFile(string path)
        {
            this.path = path;
            native = (byte*)Marshal.StringToCoTaskMemUTF8(path);
        }

        public static byte* Of(string path, int line)
        {
            SourceFile? file = ByLine[line & 255];
            if (file == null || !ReferenceEquals(file.path, path))
            {
                file = ByLine[line & 255] = All.GetOrAdd(path, added => new SourceFile(added));
            }
            return file.native;
        }
    }
}
