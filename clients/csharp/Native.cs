using System;
using System.Runtime.InteropServices;

namespace Statescope
{
    /// <summary>statescope.h. Every argument is blittable and nothing calls back, which is all that IL2CPP needs.</summary>
    internal static unsafe class Native
    {
        public const int Abi = 1;

        private const string Library = "statescope_c";
        private const CallingConvention C = CallingConvention.Cdecl;
        private const int Stale = -1;
        private const int Invalid = -2;

        [Flags]
        public enum Supports : uint
        {
            Send = 1,
            Force = 2,
            ForcePath = 4,
            Pause = 8,
            Polled = 16,
        }

        public enum Verb
        {
            Send = 1,
            Force,
            Set,
            Watch,
        }

        /// <summary>A stale handle is no error: a game's objects are torn down in any order.</summary>
        public static int Check(int status) => status >= Stale ? status : throw Failure(status);

        public static Exception Failure(int status = 0)
        {
            string message = Utf8.Read(statescope_error());
            return status == Invalid ? new ArgumentException(message) : new InvalidOperationException(message);
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct List
        {
            public void* Items;
            public nuint Count;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Tag
        {
            public byte* Key;
            public byte* Value;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct ScopeOptions
        {
            public byte* Game;
            public byte* Build;
            public List Tags;
            public byte* Url;
            public byte* Token;
            public byte* CaFile;
            public byte* Spool;
            public nuint BufferBytes;
            public double WaitWhenFull;
            public double FlushTimeout;
            public double WaitForBreakpoints;
            public byte AllowControl;
            public byte WallTimePerRecord;
            public byte KeepLog;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Limit
        {
            public byte* State;
            public double Seconds;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Shape
        {
            public List States;
            public List Events;
            public List Parallel;
            public List Resting;
            public List Limits;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Value
        {
            public ValueKind Kind;
            public int Size;
            public double Number;
            public long Integer;
            public double X, Y, Z, W;
            public byte* Text;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct ValueOptions
        {
            public byte Tunable;
            public double Min;
            public double Max;
            public List Choices;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Command
        {
            public ulong Probe;
            public void* User;
            public Verb Verb;
            public int Index;
            public byte* Name;
            public Value Value;
            public byte* By;
        }

        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_abi();
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* statescope_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong statescope_scope_create(ScopeOptions* options);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_scope_destroy(ulong scope);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte statescope_shutdown(ulong scope);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_tick(ulong scope, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_tick_frame(ulong scope, double seconds, ulong frame);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_bookmark(ulong scope, byte* label);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_mute(ulong scope, byte muted);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte statescope_paused(ulong scope);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte statescope_connected(ulong scope);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* statescope_recording(ulong scope);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* statescope_next_log(ulong scope);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte statescope_next_command(ulong scope, Command* command);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong statescope_chart_create(ulong scope, byte* name, Shape* shape);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_chart_add_event(ulong chart, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong statescope_probe_create(ulong chart, byte* name, Supports supports, void* user);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_probe_destroy(ulong probe);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_support(ulong probe, Supports supports);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_report(ulong probe, int state, byte* cause, byte* file, int line);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_report_path(ulong probe, byte* path, byte* cause, byte* file, int line);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_refuse(ulong probe, byte* name, Reason reason);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte statescope_may_step(ulong probe);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_end(ulong probe);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_expose(ulong probe, byte* name, Value* first, ValueOptions* options);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_store(ulong probe, int index, Value* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int statescope_record_values(ulong probe);
    }
}
