using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;

namespace Statescope
{
    /// <summary>Numbers the values of an enum, or the classes of a base type. A look-up allocates nothing.</summary>
    internal sealed class StateTable<TState>
        where TState : notnull
    {
        private const int MaxUnlistedNames = 1024;

        private static readonly bool IsEnum = typeof(TState).IsEnum;

        private readonly TState[] values = Array.Empty<TState>();
        private readonly Dictionary<TState, int> valueIndices = new();
        // Of an enum's other values, such as combined flags.
        private readonly ConcurrentDictionary<TState, string> unlistedNames = new();
        private readonly Type[] classes = Array.Empty<Type>();
        private readonly Dictionary<Type, int> classIndices = new();

        public StateTable(IEnumerable<Type>? listed = null)
        {
            if (IsEnum)
            {
                values = Enum.GetValues(typeof(TState)).Cast<TState>().Distinct().ToArray();
                for (int i = 0; i < values.Length; ++i) valueIndices[values[i]] = i;
                Names = values.Select(value => value.ToString()).ToArray();
                return;
            }
            classes = (listed ?? Derived()).ToArray();
            if (classes.FirstOrDefault(type => !typeof(TState).IsAssignableFrom(type)) is Type foreign)
            {
                throw new ArgumentException($"{foreign.Name} is not a {typeof(TState).Name}");
            }
            for (int i = 0; i < classes.Length; ++i) classIndices[classes[i]] = i;
            // Classes of one name would be one state, so those take their outer class or namespace too.
            ILookup<string, Type> namesakes = classIndices.Keys.ToLookup(type => type.Name, StringComparer.OrdinalIgnoreCase);
            Names = classes
                .Select(type => namesakes[type.Name].Count() == 1 ? type.Name : type.ToString().Replace('+', '.'))
                .ToArray();
        }

        public string[] Names { get; }

        public string NameOf(TState state)
        {
            int index = IndexOf(state);
            if (index >= 0) return Names[index];
            if (!IsEnum) return state.GetType().Name;
            if (unlistedNames.TryGetValue(state, out string? name)) return name;
            name = state.ToString();
            if (unlistedNames.Count < MaxUnlistedNames) unlistedNames[state] = name;
            return name;
        }

        /// <summary>-1 for one that is not listed.</summary>
        public int IndexOf(TState state)
        {
            if (!IsEnum) return classIndices.TryGetValue(state.GetType(), out int listed) ? listed : -1;
            // Most enums count from 0, and an enum's hash is its number.
            int index = EqualityComparer<TState>.Default.GetHashCode(state);
            bool found = (uint)index < values.Length && EqualityComparer<TState>.Default.Equals(values[index], state);
            return found || valueIndices.TryGetValue(state, out index) ? index : -1;
        }

        public TState At(int index, Func<Type, TState>? make = null)
        {
            if (IsEnum) return values[index];
            return make != null ? make(classes[index]) : (TState)Activator.CreateInstance(classes[index], nonPublic: true);
        }

        private static IEnumerable<Type> Derived()
        {
            Type root = typeof(TState);
            if (root.IsValueType || root.Assembly == typeof(object).Assembly)
            {
                throw new ArgumentException(
                    $"{root.Name} is not an enum or a base class of states; for paths or numbers use the plain Chart");
            }
            return root.Assembly.GetTypes()
                .Where(type => type != root && root.IsAssignableFrom(type) && !type.IsAbstract && !type.ContainsGenericParameters);
        }
    }
}
