using System;
using System.Collections.Generic;

namespace Statescope
{
    /// <summary>What is known of a chart at the start. States and events that it leaves out are learned.</summary>
    public sealed class Shape
    {
        /// <summary>Paths such as "Move/Walk". A state reported as a number is the one at that index.</summary>
        public IList<string> States { get; } = new List<string>();

        /// <summary>What clients may send.</summary>
        public IList<string> Events { get; } = new List<string>();

        /// <summary>The states whose children are regions, active together.</summary>
        public IList<string> Parallel { get; } = new List<string>();

        /// <summary>The states in which no stay is too long.</summary>
        public IList<string> Resting { get; } = new List<string>();

        /// <summary>The states in which a longer stay than this is a finding.</summary>
        public IDictionary<string, TimeSpan> Limits { get; } = new Dictionary<string, TimeSpan>();
    }

    /// <summary>What the probes of one kind of machine share. It is thread-safe, and lives as long as its scope.</summary>
    public unsafe class Chart
    {
        internal Chart(Scope scope, string name, Shape shape, IEnumerable<string>? states)
        {
            using var memory = new Arguments();
            var native = new Native.Shape
            {
                States = memory.Names(states ?? Array.Empty<string>()),
                Events = memory.Names(shape.Events),
                Parallel = memory.Names(shape.Parallel),
                Resting = memory.Names(shape.Resting),
                Limits = memory.List(
                    shape.Limits,
                    limit => new Native.Limit { State = memory.Text(limit.Key), Seconds = limit.Value.TotalSeconds }),
            };
            Scope = scope;
            Handle = scope.AddChart(memory.Text(name), &native);
        }

        internal Scope Scope { get; }

        internal ulong Handle { get; }

        /// <summary>Makes the probe of one machine, which begins with its first report.</summary>
        public Probe Probe(string name) => new(this, name);
    }

    /// <summary>A chart whose states are an enum's values, or classes.</summary>
    public sealed class Chart<TState> : Chart
        where TState : notnull
    {
        private readonly StateTable<TState> states;

        internal Chart(Scope scope, string name, Shape shape, StateTable<TState> states)
            : base(scope, name, shape, states.Names)
        {
            this.states = states;
        }

        /// <inheritdoc cref="Chart.Probe"/>
        public new Probe<TState> Probe(string name) => new(this, name, states);
    }
}
