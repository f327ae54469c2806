import 'virtual:shared-styles.css';
import './base.css';
import './controls.css';
import './layout.css';
import './views.css';
