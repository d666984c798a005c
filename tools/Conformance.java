import game.Game;
import game.types.board.SiteType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.json.JSONArray;
import org.json.JSONObject;
import other.GameLoader;
import other.concept.Concept;
import other.context.Context;
import other.move.Move;
import other.trial.Trial;

/**
 * Plays random games in Ludii and in `gdc serve` together, under the same chance, and says where they differ.
 *
 * <pre>java -cp Ludii.jar tools/Conformance.java GDC DEFS TRIALS PLIES PATH...</pre>
 *
 * GDC is the command, DEFS is as for its --defs, and each PATH is a game or a folder of them. A trial stops after PLIES.
 */
public class Conformance {
    static final Set<String> SCORED_BRANCHES = Set.of("Properties", "Equipment", "Rules", "Math");

    static class Differs extends Exception {
        Differs(String how) {
            super(how);
        }
    }

    /** One `gdc serve`. */
    static class Gdc {
        final PrintWriter requests;
        final BufferedReader replies;

        Gdc(String command, String defs) throws IOException {
            Process process = new ProcessBuilder(command, "serve", "--defs", defs)
                    .redirectError(ProcessBuilder.Redirect.INHERIT).start();
            requests = new PrintWriter(process.getOutputStream(), true, StandardCharsets.UTF_8);
            replies = process.inputReader(StandardCharsets.UTF_8);
        }

        JSONObject ask(String op, Map<String, Object> fields) throws IOException, Differs {
            requests.println(new JSONObject(fields).put("op", op));
            String line = replies.readLine();
            if (line == null) throw new IOException("gdc has stopped");
            JSONObject reply = new JSONObject(line);
            if (reply.has("error")) throw new Differs(op + ": " + reply.getString("error").lines().findFirst().orElse(""));
            return reply;
        }
    }

    /** Makes Ludii draw what the `dice` and `draw` of a request make gdc draw. */
    static class FixedChance extends SplitMix64 {
        int[] dice = {0};
        int draw, rolled, drawn;

        @Override
        public int nextInt(int choices) {
            if (++drawn > 100_000) throw new IllegalStateException("a rule draws until it gets another number");
            boolean isRoll = StackWalker.getInstance()
                    .walk(frames -> frames.limit(3).anyMatch(frame -> frame.getMethodName().equals("roll")));
            return (isRoll ? dice[rolled++ % dice.length] : draw) % choices;
        }

        @Override
        public double nextDouble() {
            return (draw % 1000 + 0.5) / 1000;
        }
    }

    /** One game, as both play it. */
    static class Lockstep {
        final Game game;
        final Gdc gdc;
        final Random random;
        final Context context;
        final FixedChance chance = new FixedChance();

        Lockstep(Game game, Gdc gdc, long seed) throws ReflectiveOperationException {
            this.game = game;
            this.gdc = gdc;
            random = new Random(seed);
            context = new Context(game, new Trial(game));
            // A copy of a context, which rules look ahead in, draws from the shared one.
            for (String name : List.of("rng", "sharedRNG")) {
                var generator = Context.class.getDeclaredField(name);
                generator.setAccessible(true);
                generator.set(context, chance);
            }
        }

        void play(int plies) throws IOException, Differs {
            chance.draw = random.nextInt(1 << 20);
            game.start(context);
            String how = difference(gdc.ask("start", Map.of("draw", chance.draw)));
            if (how != null) throw new Differs("at the start, " + how);
            for (int ply = 0; ply < plies && !context.trial().over(); ply++) {
                try {
                    playOne();
                } catch (Differs differs) {
                    throw new Differs("at ply " + ply + ", " + differs.getMessage());
                }
            }
        }

        void playOne() throws IOException, Differs {
            List<Integer> faces = new ArrayList<>();
            game.handDice().forEach(dice -> random.ints(dice.numLocs(), 0, dice.getNumFaces()).forEach(faces::add));
            chance.dice = faces.isEmpty() ? new int[1] : faces.stream().mapToInt(face -> face).toArray();
            chance.draw = random.nextInt(1 << 20);
            chance.rolled = chance.drawn = 0;
            Map<String, Object> fixed = Map.of("dice", faces, "draw", chance.draw);

            // Ludii may have listed the moves already, under the last roll.
            context.trial().clearLegalMoves();
            List<Move> legal = new ArrayList<>();
            game.moves(context).moves().forEach(legal::add);
            List<String> expected = legal.stream().map(move -> name(move.isPass(), move.from(), move.to())).toList();
            List<String> listed = listed(fixed);
            if (!expected.stream().sorted().toList().equals(listed.stream().sorted().toList())) {
                throw new Differs("gdc lacks " + without(expected, listed) + " and adds " + without(listed, expected));
            }
            int chosen = random.nextInt(legal.size());
            game.apply(context, legal.get(chosen));

            // Moves that share their sites are told apart by where they lead, from the one in the same place among them.
            String name = expected.get(chosen), how = null;
            List<Integer> alike = new ArrayList<>();
            for (int index = 0; index < listed.size(); index++) if (listed.get(index).equals(name)) alike.add(index);
            alike.add(0, alike.remove((int) expected.subList(0, chosen).stream().filter(name::equals).count()));
            for (int index : alike) {
                how = difference(gdc.ask("play", Map.of("move", index)));
                if (how == null) return;
                gdc.ask("undo", Map.of());
                listed(fixed);
            }
            throw new Differs("after " + name + ", " + how);
        }

        List<String> listed(Map<String, Object> fixed) throws IOException, Differs {
            List<String> names = new ArrayList<>();
            for (Object each : gdc.ask("moves", fixed).getJSONArray("moves")) {
                JSONObject move = (JSONObject) each;
                names.add(name(move.optBoolean("pass"), move.optInt("from", -1), move.optInt("to", -1)));
            }
            return names;
        }

        /** How a position of gdc's differs from Ludii's; null if it does not. */
        String difference(JSONObject position) {
            JSONArray ranking = position.optJSONArray("ranking");
            if (context.trial().over()) {
                double[] ranks = Arrays.copyOfRange(context.trial().ranking(), 1, game.players().count() + 1);
                boolean isSame = ranking != null;
                for (int player = 0; isSame && player < ranks.length; player++) isSame = ranking.getDouble(player) == ranks[player];
                if (!isSame) return "the ranking is " + ranking + ", not " + Arrays.toString(ranks);
            } else if (ranking != null) {
                return "the game is over";
            } else if (position.getInt("mover") != context.state().mover()) {
                return "P" + position.getInt("mover") + " is to move, not P" + context.state().mover();
            }
            SiteType on = game.board().defaultSite();
            for (int site = 0; site < context.topology().getGraphElements(on).size(); site++) {
                int what = context.containerState(0).what(site, on);
                String id = on.name().charAt(0) + "" + site, expected = what == 0 ? "" : context.components()[what].name();
                String top = position.getJSONObject("pieces").optString(id).replaceAll(".*/|\\*\\d+$", "");
                if (!top.equals(expected)) return id + " has \"" + top + "\" on top, not \"" + expected + "\"";
            }
            return null;
        }
    }

    static String name(boolean isPass, int from, int to) {
        if (isPass) return "pass";
        if (from < 0 && to < 0) return "other";
        return from < 0 || to < 0 || from == to ? "" + Math.max(from, to) : from + "-" + to;
    }

    static List<String> without(List<String> all, List<String> some) {
        List<String> left = new ArrayList<>(all);
        some.forEach(left::remove);
        return left.subList(0, Math.min(left.size(), 6));
    }

    static boolean isSameBoard(Game game, JSONObject board) {
        var topology = game.board().topology();
        boolean isSame = board.getInt("cells") == topology.cells().size()
                && board.getInt("vertices") == topology.vertices().size()
                && board.getInt("edges") == topology.edges().size();
        for (var site : topology.getGraphElements(game.board().defaultSite())) {
            Set<Object> adjacent = new TreeSet<>();
            site.adjacent().forEach(other -> adjacent.add(other.index()));
            isSame = isSame && adjacent.equals(new TreeSet<>(
                    board.getJSONArray("sites").getJSONObject(site.index()).getJSONArray("adjacent").toList()));
        }
        return isSame;
    }

    static double conceptF1(Game game, List<Object> found) {
        int both = 0, either = 0;
        for (Concept concept : Concept.values()) {
            Concept branch = concept;
            while (branch.parent() != null) branch = branch.parent();
            if (!SCORED_BRANCHES.contains(branch.name())) continue;
            int votes = (game.booleanConcepts().get(concept.id()) ? 1 : 0) + (found.contains(concept.name()) ? 1 : 0);
            both += votes == 2 ? 2 : 0;
            either += votes;
        }
        return (double) both / either;
    }

    public static void main(String[] args) throws IOException {
        if (args.length < 5) {
            System.err.println("usage: java -cp Ludii.jar Conformance.java GDC DEFS TRIALS PLIES PATH...");
            System.exit(2);
        }
        // Ludii prints notes of its own.
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        Gdc gdc = new Gdc(args[0], args[1]);
        int trials = Integer.parseInt(args[2]), plies = Integer.parseInt(args[3]);
        List<Path> files = new ArrayList<>();
        for (String path : List.of(args).subList(4, args.length)) {
            try (var found = Files.walk(Path.of(path))) {
                found.filter(file -> file.toString().endsWith(".lud")).sorted().forEach(files::add);
            }
        }

        int compared = 0, loaded = 0, boards = 0, alike = 0;
        double f1 = 0;
        for (Path file : files) {
            try {
                Game game = GameLoader.loadGameFromFile(file.toFile());
                if (game.hasSubgames() || !game.isAlternatingMoveGame()) {
                    out.println(file + ": left out, as a match or a game without turns");
                    continue;
                }
                compared++;
                JSONObject found = gdc.ask("load", Map.of("path", file.toString()));
                loaded++;
                f1 += conceptF1(game, found.getJSONArray("concepts").toList());
                if (isSameBoard(game, gdc.ask("board", Map.of()))) boards++;
                else out.println(file + ": the boards differ");
                for (int trial = 0; trial < trials; trial++) new Lockstep(game, gdc, trial).play(plies);
                alike++;
            } catch (Differs differs) {
                out.println(file + ": " + differs.getMessage());
            } catch (IOException stopped) {
                out.println(file + ": " + stopped.getMessage());
                gdc = new Gdc(args[0], args[1]);
            } catch (RuntimeException | ReflectiveOperationException failure) {
                out.println(file + ": could not be compared: " + failure.toString().lines().findFirst().orElse(""));
            }
        }
        out.printf("%d games: %d load, %d have the same board, %d play alike; concept F1 %.3f%n",
                compared, loaded, boards, alike, f1 / Math.max(loaded, 1));
        System.exit(compared > 0 && alike == compared ? 0 : 1);
    }
}
