import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import weka.classifiers.trees.Id3;
import weka.core.Instances;
import weka.core.converters.CSVLoader;

/** Loads a table, and for each line of input prints the CPU seconds that Weka's Id3 takes on it. */
public class WekaId3 {
    public static void main(String[] arguments) throws Exception {
        CSVLoader loader = new CSVLoader();
        loader.setSource(new File(arguments[0]));
        Instances table = loader.getDataSet();
        table.setClassIndex(table.numAttributes() - 1);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        while (input.readLine() != null) {
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            new Id3().buildClassifier(table);
            long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            System.out.println((end - start) / 1e9);
        }
    }
}
